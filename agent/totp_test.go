package agent

import (
	"crypto/rand"
	"testing"
	"time"

	"approxima/internal/authenticator"
)

func TestACodeIsNeitherAboutToExpireNorUsedTwice(t *testing.T) {
	a, err := authenticator.Read(rand.Text())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]int64{{10, 10}, {11, 30}, {88, 90}, {125, 125}} {
		if got := reserveCode(a, time.Unix(c[0], 0)).Unix(); got != c[1] {
			t.Errorf("at %d the code is that of %d, want %d", c[0], got, c[1])
		}
	}
}
