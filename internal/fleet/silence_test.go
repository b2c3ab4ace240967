package fleet

import "testing"

func TestSilenceIsCountedOverASlowLineButNotThroughAFreeze(t *testing.T) {
	slow := newPulseClock(DefaultWorkerTimeout)
	// Each pulse takes a second, and comes twice.
	for slow.sent = 5; slow.sent < 100; slow.sent++ {
		slow.hear(slow.sent - 4)
		slow.hear(slow.sent - 4)
	}
	if slow.now != 95 || !slow.isSilent(0, slow.now) {
		t.Errorf("95 pulses moved the clock to %d", slow.now)
	}

	frozen := newPulseClock(DefaultWorkerTimeout)
	frozen.sent, frozen.countsFrom = 1000, 0
	for number := range frozen.sent {
		frozen.hear(number + 1)
	}
	if frozen.isSilent(0, frozen.now) {
		t.Errorf("pulses that came all at once moved the clock to %d", frozen.now)
	}
}
