package compare

import (
	"testing"

	"approxima/shadow"
)

func TestAPlotHoldsItsPointsOnOneScale(t *testing.T) {
	for _, most := range []float64{0.00007, 0.4, 1, 399, 400, 1100, 2.5e6} {
		p := plot{Measure: shadow.Measure{Points: []shadow.Point{{A: most / 2, B: most}}}}
		p.scale()
		if p.ticks < 2 || p.ticks > 4 || p.y(most) < plotTop || p.y(most) > plotTop+plotSide/2 || p.x(0) != plotLeft || p.y(0) != plotTop+plotSide {
			t.Errorf("%v lies at %v, among %d ticks of %v", most, p.y(most), p.ticks, p.step)
		}
	}
}
