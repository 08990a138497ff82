// Package registry keeps the things that programs register by name: agents, the players of
// models, and training algorithms.
package registry

import (
	"fmt"
	"regexp"
	"slices"
	"sync"
)

// A name must do as a command's argument, a TOML key and a part of a folder's name.
var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)

// A Registry holds items in the order of their adding. Goroutines may share it.
type Registry[T any] struct {
	// Kind says in errors what the items are.
	Kind string
	// Reserved lists the names that no item may have.
	Reserved []string

	mu    sync.RWMutex
	names []string
	items []T
}

// Add adds an item under a name that is still free.
func (r *Registry[T]) Add(name string, item T) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case !validName.MatchString(name):
		return fmt.Errorf("%s %.80q: a name is a lower-case letter, then up to 63 such letters, digits, - or _", r.Kind, name)
	case slices.Contains(r.names, name) || slices.Contains(r.Reserved, name):
		return fmt.Errorf("%s %q: the name is taken", r.Kind, name)
	}
	r.names, r.items = append(r.names, name), append(r.items, item)
	return nil
}

// Get returns the item of a name, if there is one.
func (r *Registry[T]) Get(name string) (item T, ok bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if i := slices.Index(r.names, name); i >= 0 {
		return r.items[i], true
	}
	return item, false
}

// Names returns the items' names.
func (r *Registry[T]) Names() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clone(r.names)
}
