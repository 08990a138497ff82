//go:build torch

package ppo

import (
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/train/internal/ppo/torch"
)

var errNoTorch error

func openTorch(net *policynet.Net, device string, threads int) (network, error) {
	return torch.New(net, device, threads)
}
