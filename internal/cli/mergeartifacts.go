package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"approxima/internal/artifact/bucket"
)

// shardArtifacts finds pictures and logs in several data folders, and changes none of them.
type shardArtifacts struct {
	folders []string
	// missed says that a read found nothing.
	missed bool
	// bucket, if set, is read when no folder has a key.
	bucket *bucket.Search
}

func newShardArtifacts(dataFolders []string) *shardArtifacts {
	var folders []string
	for _, data := range dataFolders {
		folder, _ := filepath.Abs(artifactsPath(data))
		if _, err := os.Stat(folder); err == nil && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return &shardArtifacts{folders: folders}
}

// locate follows no key out of its folder, since keys come from the reports.
func (s *shardArtifacts) locate(key string) string {
	for i, folder := range s.folders {
		if file, err := os.OpenInRoot(folder, key); err == nil {
			_ = file.Close()
			// The next key is likely of the same run.
			s.folders[0], s.folders[i] = folder, s.folders[0]
			return filepath.Join(folder, key)
		}
	}
	return ""
}

func (s *shardArtifacts) read(key string) (content []byte, err error) {
	switch path := s.locate(key); {
	case path != "":
		content, err = os.ReadFile(path)
	case s.bucket != nil:
		content, err = s.bucket.Read(key)
	default:
		err = fs.ErrNotExist
	}
	s.missed = s.missed || err != nil
	return content, err
}
