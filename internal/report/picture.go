package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	_ "image/png" // A screenshot may be a PNG.
	"math"

	"golang.org/x/image/draw"
)

const (
	shrunkQuality = 55
	leastWidth    = 96
	// mostPixels allows a page some forty screens long, and bounds the memory to decode it.
	mostPixels = 40_000_000
)

// picture is an image ready to be written into the page.
type picture struct {
	// Source is the whole attribute, since the template would escape every "+" of a URL.
	Source        template.HTMLAttr
	Width, Height int
}

func embeddedSize(length int) int {
	return len(`src="data:image/jpeg;base64,"`) + base64.StdEncoding.EncodedLen(length)
}

func embedded(data []byte, format string, width, height int) picture {
	source := `src="data:image/` + format + `;base64,` + base64.StdEncoding.EncodeToString(data) + `"`
	return picture{template.HTMLAttr(source), width, height}
}

// fitPicture embeds data in at most limit bytes, untouched if it can, or returns errOverLimit.
func fitPicture(data []byte, limit int) (picture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return picture{}, fmt.Errorf("read a picture: %w", err)
	}
	size := embeddedSize(len(data))
	if size <= limit {
		return embedded(data, format, config.Width, config.Height), nil
	}
	if limit <= 0 || config.Width*config.Height > mostPixels {
		return picture{}, errOverLimit
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return picture{}, fmt.Errorf("read a picture: %w", err)
	}
	var encoded bytes.Buffer
	for width := config.Width; ; {
		// A page's bytes fall more slowly than its area, since its text gets denser.
		// Aiming a little low spares most pictures a second try.
		width = int(float64(width) * math.Pow(float64(limit)/float64(size), 0.65) * 0.97)
		if width < leastWidth {
			return picture{}, errOverLimit
		}
		small := shrink(whole, width)
		encoded.Reset()
		if err := jpeg.Encode(&encoded, small, &jpeg.Options{Quality: shrunkQuality}); err != nil {
			return picture{}, fmt.Errorf("shrink a picture: %w", err)
		}
		if size = embeddedSize(encoded.Len()); size <= limit {
			return embedded(encoded.Bytes(), "jpeg", width, small.Bounds().Dy()), nil
		}
	}
}

// shrink at most halves in one pass. That keeps the fast scaler, which reads
// only four pixels, from dropping the strokes of letters.
func shrink(source image.Image, width int) image.Image {
	for source.Bounds().Dx() > width {
		from := source.Bounds()
		across := max(width, from.Dx()/2)
		smaller := image.NewRGBA(image.Rect(0, 0, across, max(1, from.Dy()*across/from.Dx())))
		draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), source, from, draw.Src, nil)
		source = smaller
	}
	return source
}
