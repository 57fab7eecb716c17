package engine

// Handle is an engine, for a public type to embed. It gives that type no exported method.
type Handle struct{ engine *Engine }

// Handle returns a handle of the engine.
func (e *Engine) Handle() Handle { return Handle{e} }

// Holder is a Handle, or a type that embeds one.
type Holder interface{ held() *Engine }

func (h Handle) held() *Engine { return h.engine }

// Of returns the engine that is held.
func Of(holder Holder) *Engine { return holder.held() }
