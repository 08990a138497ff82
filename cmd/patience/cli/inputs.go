package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/patience/patience/internal/files/userfile"
)

// inputsFlag adds the flag by which patience-ray asks what files a job needs. The command then
// opens all that its arguments and config name, and ends with [printInputs]. It is not for users.
func inputsFlag(cmd *cobra.Command) *bool {
	value := cmd.Flags().Bool("inputs", false, "")
	cmd.Flags().Lookup("inputs").Hidden = true
	return value
}

// printInputs prints the paths of the files that the command has read, as a JSON list.
func printInputs(cmd *cobra.Command) error {
	return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]string{}, userfile.Paths()...))
}
