package journey

// RecordingKeysOn returns RecordingKeys as they are on a mobile or a desktop screen.
// One file may be run on both, and each has recordings of its own.
func (j Journey) RecordingKeysOn(mobile bool) []string {
	j.Device.Mobile = mobile
	return j.RecordingKeys()
}

// InnerRecordings picks those of nested steps and of After, whose keys stay when one of Sentences is reworded.
func (j Journey) InnerRecordings(recordings map[string]Recording) map[string]Recording {
	inner := map[string]Recording{}
	for _, mobile := range []bool{false, true} {
		for _, key := range j.RecordingKeysOn(mobile)[len(j.Sentences()):] {
			if recording, found := recordings[key]; found {
				inner[key] = recording
			}
		}
	}
	return inner
}
