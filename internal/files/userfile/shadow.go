package userfile

import (
	"os"

	"github.com/patience/patience/internal/warn"
)

// WarnOfNamesake warns if a word that is being taken for something built in, such as an
// "agent", is also the name of a file here or, if one would serve, of a folder.
func WarnOfNamesake(word, kind string, folderServes bool) {
	info, err := os.Stat(word)
	if err != nil || info.IsDir() && !folderServes {
		return
	}
	local := "file"
	if info.IsDir() {
		local = "folder"
	}
	warn.Printf("%s names both a %s here and a shipped %s. The shipped one is used; write ./%[1]s for the %[2]s", word, local, kind)
}
