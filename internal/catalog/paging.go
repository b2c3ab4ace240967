package catalog

import "cmp"

// The sizes of a page.
const (
	DefaultPageSize = 50
	MaxPageSize     = 500
)

// Paging asks for one page of a list. Its zero value is the first, of the default size.
type Paging struct{ Page, PerPage int }

// Limit is the size of the page.
func (p Paging) Limit() int { return min(cmp.Or(max(p.PerPage, 0), DefaultPageSize), MaxPageSize) }

// Number counts pages from 1. It is capped so that Offset cannot overflow.
func (p Paging) Number() int { return min(max(p.Page, 1), 1<<21) }

// Offset is how many items come before the page.
func (p Paging) Offset() int { return (p.Number() - 1) * p.Limit() }

// Paged is one page of a list.
type Paged[T any] struct {
	Items   []T `json:"items"`
	Page    int `json:"page"`
	PerPage int `json:"per_page"`
	Total   int `json:"total"`
}

// PageOf cuts a page from a whole list.
func PageOf[T any](all []T, p Paging) Paged[T] {
	from := min(p.Offset(), len(all))
	items := append([]T{}, all[from:min(from+p.Limit(), len(all))]...)
	return Paged[T]{Items: items, Page: p.Number(), PerPage: p.Limit(), Total: len(all)}
}

// All joins the pages of a list.
func All[T any](read func(Paging) (Paged[T], error)) ([]T, error) {
	var all []T
	for number := 1; ; number++ {
		page, err := read(Paging{Page: number, PerPage: MaxPageSize})
		if all = append(all, page.Items...); err != nil || len(page.Items) == 0 || len(all) >= page.Total {
			return all, err
		}
	}
}
