package kube

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// item carries a decoded object through the Reflector.
type item[T any] struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	value    T
	readable bool
}

// DeepCopyObject shares the value, which nothing changes.
func (i *item[T]) DeepCopyObject() runtime.Object {
	clone := *i
	return &clone
}

func (i *item[T]) key() types.NamespacedName {
	return types.NamespacedName{Namespace: i.Namespace, Name: i.Name}
}

// Sink is where a feed's objects end up.
type Sink[T any] struct {
	Put    func(key types.NamespacedName, value T)
	Remove func(key types.NamespacedName)
	// Settled, if set, is called after each event and after each whole list.
	Settled func()
}

// store is the cache.ReflectorStore in front of a sink. It keeps only the keys.
type store[T any] struct {
	Sink[T]
	// held says for each object which list was the latest when it was last seen.
	held map[types.NamespacedName]int
	// unreadable holds a struct{} under the key of each object that is left out. Requests read it.
	unreadable sync.Map
	lists      int
	onReplace  func()
}

func (s *store[T]) Add(object any) error { return s.Update(object) }

func (s *store[T]) Update(object any) error {
	s.keep(object.(*item[T]))
	s.settle()
	return nil
}

func (s *store[T]) Delete(object any) error {
	s.drop(object.(*item[T]).key())
	s.settle()
	return nil
}

func (s *store[T]) Replace([]any, string) error {
	s.endList()
	return nil
}

func (*store[T]) Resync() error { return nil }

// endList drops what the list that has just ended did not have.
func (s *store[T]) endList() {
	for key, list := range s.held {
		if list != s.lists {
			s.drop(key)
		}
	}
	s.settle()
	s.onReplace()
}

// keep forgets an object that has become unreadable, rather than serve its last readable form.
func (s *store[T]) keep(it *item[T]) {
	s.held[it.key()] = s.lists
	if !it.readable {
		s.unreadable.Store(it.key(), struct{}{})
		s.Remove(it.key())
		return
	}
	s.unreadable.Delete(it.key())
	s.Put(it.key(), it.value)
}

func (s *store[T]) drop(key types.NamespacedName) {
	delete(s.held, key)
	s.unreadable.Delete(key)
	s.Remove(key)
}

func (s *store[T]) settle() {
	if s.Settled != nil {
		s.Settled()
	}
}
