package group

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// replaceFile does what renameio does elsewhere.
func replaceFile(path string, data []byte) error {
	draft, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	from, fromErr := windows.UTF16PtrFromString(draft.Name())
	to, toErr := windows.UTF16PtrFromString(path)
	if err := errors.Join(err, draft.Sync(), draft.Close(), fromErr, toErr); err != nil {
		return err
	}
	return windows.MoveFileEx(from, to, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH)
}
