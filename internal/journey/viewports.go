package journey

// RecordingKeysOn returns RecordingKeys as they are on a mobile or a desktop screen.
// One file may be run on both, and each has recordings of its own.
func (j Journey) RecordingKeysOn(mobile bool) []string {
	j.Device.Mobile = mobile
	return j.RecordingKeys()
}
