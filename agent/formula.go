package agent

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

const longestFormula = 500

var errFormula = errors.New("a formula has numbers, variables, + - * /, and sum, min, max, count and round")

// evaluate computes arithmetic on variables. A variable is the number in its
// text, or a list of them if it has several lines. Its text is never parsed as part of the formula.
func evaluate(formula string, lookup func(name string) (string, bool)) (string, error) {
	c := calculator{}
	var missing error
	source := journey.Substitute(formula, func(name string) (string, bool) {
		value, known := lookup(name)
		if !known {
			missing = fmt.Errorf("the variable %s has no value", name)
		}
		alias := fmt.Sprint("v", len(c))
		c[alias] = operand{name, strings.Split(value, "\n")}
		return alias, true
	})
	if missing != nil || len(source) > longestFormula {
		return "", cmp.Or(missing, errFormula)
	}
	tree, err := parser.ParseExpr(source)
	if err != nil {
		return "", errFormula
	}
	result, err := c.number(tree)
	// Rounding absorbs the error of binary fractions, and adding zero drops the sign of -0.
	return strconv.FormatFloat(roundTo(result, 8)+0, 'f', -1, 64), err
}

func roundTo(number, places float64) float64 {
	scale := math.Pow(10, places)
	significant := func(x float64) float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64) // It was just formatted.
		return rounded
	}
	return significant(math.Round(significant(number*scale)) / scale)
}

type operand struct {
	name  string
	lines []string
}

type calculator map[string]operand

func (c calculator) number(expression ast.Expr) (float64, error) {
	numbers, err := c.list(expression)
	if err != nil {
		return 0, err
	}
	if len(numbers) != 1 {
		return 0, errors.New("a list needs sum, min, max or count around it")
	}
	return numbers[0], nil
}

func (c calculator) list(expression ast.Expr) ([]float64, error) {
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return c.list(e.X)
	case *ast.BasicLit:
		if number, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return []float64{number}, nil
		}
	case *ast.Ident:
		var numbers []float64
		for _, line := range c[e.Name].lines {
			found := compare.Numbers(line)
			if len(found) != 1 {
				return nil, fmt.Errorf("$%s holds %s, which is not one number", c[e.Name].name, journey.Quote(line))
			}
			numbers = append(numbers, found[0])
		}
		if numbers != nil {
			return numbers, nil
		}
	case *ast.UnaryExpr:
		return c.list(&ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, Op: e.Op, Y: e.X})
	case *ast.BinaryExpr:
		x, xErr := c.number(e.X)
		y, yErr := c.number(e.Y)
		if e.Op == token.QUO && y == 0 && yErr == nil {
			return nil, errors.New("the formula divides by zero")
		}
		if result, known := map[token.Token]float64{token.ADD: x + y, token.SUB: x - y, token.MUL: x * y, token.QUO: x / y}[e.Op]; known {
			return []float64{result}, errors.Join(xErr, yErr)
		}
	case *ast.CallExpr:
		if function, isNamed := e.Fun.(*ast.Ident); isNamed && len(e.Args) > 0 {
			return c.apply(function.Name, e.Args)
		}
	}
	return nil, errFormula
}

func (c calculator) apply(function string, arguments []ast.Expr) ([]float64, error) {
	if variable, isVariable := arguments[0].(*ast.Ident); function == "count" && isVariable && c[variable.Name].lines != nil {
		return []float64{float64(len(c[variable.Name].lines))}, nil
	}
	var numbers []float64
	sum := 0.0
	for _, argument := range arguments {
		more, err := c.list(argument)
		if err != nil {
			return nil, err
		}
		for _, number := range more {
			numbers, sum = append(numbers, number), sum+number
		}
	}
	switch {
	case function == "sum":
		return []float64{sum}, nil
	case function == "min":
		return []float64{slices.Min(numbers)}, nil
	case function == "max":
		return []float64{slices.Max(numbers)}, nil
	case function == "round" && len(numbers) <= 2:
		return []float64{roundTo(numbers[0], sum-numbers[0])}, nil
	default:
		return nil, errFormula
	}
}
