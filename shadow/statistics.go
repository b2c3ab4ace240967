package shadow

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// mostExactRanks bounds the exact signed-rank test, whose work grows with the cube of its size.
const mostExactRanks = 200

// mcNemar is the exact two-sided p for b pairs that favour one side and c the other.
func mcNemar(b, c int) float64 {
	if b+c == 0 {
		return 1
	}
	return min(1, 2*distuv.Binomial{N: float64(b + c), P: 0.5}.CDF(float64(min(b, c))))
}

// newcombe is the 95% interval for the first rate less the second, by Newcombe's square-and-add
// method for paired data. Its cells are both, only the first, only the second and neither.
func newcombe(a, b, c, d float64) [2]float64 {
	n := a + b + c + d
	if n == 0 {
		return [2]float64{-1, 1}
	}
	first, second := (a+b)/n, (a+c)/n
	firstLow, firstHigh := wilson(first, n)
	secondLow, secondHigh := wilson(second, n)

	association, correlation := a*d-b*c, 0.0
	if association > 0 {
		association = max(association-n/2, 0)
	}
	if margins := (a + b) * (c + d) * (a + c) * (b + d); margins > 0 {
		correlation = association / math.Sqrt(margins)
	}
	spread := func(x, y float64) float64 { return math.Sqrt(max(x*x+y*y-2*correlation*x*y, 0)) }
	return [2]float64{
		first - second - spread(first-firstLow, secondHigh-second),
		first - second + spread(firstHigh-first, second-secondLow),
	}
}

func wilson(rate, n float64) (low, high float64) {
	z := distuv.UnitNormal.Quantile(0.975)
	centre, reach := rate+z*z/(2*n), z*math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	return (centre - reach) / (1 + z*z/n), (centre + reach) / (1 + z*z/n)
}

// ranking is Wilcoxon's signed-rank test: zeros are dropped, and tied ranks averaged.
type ranking struct {
	// count is how many differences were not zero.
	count              int
	positive, negative float64
	p                  float64
}

// signedRank tests whether differences are symmetric about zero. When all have
// one size it is the sign test, which for one run per journey is McNemar's.
func signedRank(differences []float64) ranking {
	var sorted []float64
	for _, difference := range differences {
		// Rounding lets 1/3 tie with 1 - 2/3.
		if rounded := math.Round(difference*1e12) / 1e12; rounded != 0 {
			sorted = append(sorted, rounded)
		}
	}
	slices.SortFunc(sorted, func(x, y float64) int { return cmp.Compare(math.Abs(x), math.Abs(y)) })

	result := ranking{count: len(sorted)}
	// Doubled, an averaged rank is a whole number.
	var doubled []int
	var positives int
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && math.Abs(sorted[end]) == math.Abs(sorted[start]) {
			end++
		}
		for _, difference := range sorted[start:end] {
			doubled = append(doubled, start+1+end)
			if rank := float64(start+1+end) / 2; difference > 0 {
				result.positive, positives = result.positive+rank, positives+1
			} else {
				result.negative += rank
			}
		}
	}
	switch smaller := int(2 * min(result.positive, result.negative)); {
	case len(doubled) == 0 || doubled[0] == doubled[len(doubled)-1]:
		result.p = mcNemar(positives, len(doubled)-positives)
	case len(doubled) <= mostExactRanks:
		result.p = min(1, 2*exactTail(doubled, smaller))
	default:
		result.p = min(1, 2*normalTail(doubled, smaller))
	}
	return result
}

// exactTail is the chance that ranks, each taken or not by the toss of a coin, add up to at most limit.
func exactTail(ranks []int, limit int) float64 {
	chances := make([]float64, limit+1)
	chances[0] = 1
	for _, rank := range ranks {
		for sum := limit; sum >= 0; sum-- {
			if sum >= rank {
				chances[sum] += chances[sum-rank]
			}
			chances[sum] /= 2
		}
	}
	var total float64
	for _, chance := range chances {
		total += chance
	}
	return total
}

func normalTail(ranks []int, limit int) float64 {
	var mean, variance float64
	for _, rank := range ranks {
		mean, variance = mean+float64(rank)/2, variance+float64(rank)*float64(rank)/4
	}
	return distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}.CDF(float64(limit) + 1)
}
