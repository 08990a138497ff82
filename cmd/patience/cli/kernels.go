package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/patience/patience/internal/simd"
)

// newKernels returns the command by which patience-ray asks a node for its kernel path. It is
// not for users.
func newKernels() *cobra.Command {
	return &cobra.Command{
		Use:    "kernels",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), simd.Path())
			return err
		},
	}
}
