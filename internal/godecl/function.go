package godecl

import (
	"errors"
	"fmt"
	"go/types"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

var errorType = types.Universe.Lookup("error").Type()

func (l *loader) function(d *directive) (err error) {
	f := &Function{Declaration: d.Declaration}
	var takes *types.Signature
	var gives types.Type
	if d.verb == "aggregate" {
		takes, gives, err = f.readAggregate()
	} else {
		takes, gives, err = f.readFunc()
	}
	if err != nil {
		return err
	}
	flag, trait := "+volatile", ir.Volatile
	if f.Kind == Aggregate {
		flag, trait = "+ordered", ir.OrderSensitive
	}
	if _, given := d.take(flag); given {
		f.Traits = trait
	}
	if f.Result, err = l.shapeOf(d, "result", gives); err != nil {
		return err
	}
	f.Variadic = takes.Variadic()
	for i, param := range slices.Collect(takes.Params().Variables()) {
		name, t := param.Name(), param.Type()
		if name == "" || name == "_" {
			name = fmt.Sprint("arg", i+1)
		}
		if f.Variadic && i == takes.Params().Len()-1 {
			t = t.(*types.Slice).Elem()
		}
		shape, err := l.shapeOf(d, name, t)
		if err != nil {
			return err
		}
		f.Params = append(f.Params, gotype.Field{Name: gotype.SQLName(name), Shape: shape})
	}
	l.Functions = append(l.Functions, f)
	return nil
}

// shapeOf describes a parameter or the result, whose SQL type the directive may choose as name=type.
func (l *loader) shapeOf(d *directive, name string, t types.Type) (*gotype.Shape, error) {
	choice, _ := d.take(name)
	shape, err := describe(t, choice)
	if err == nil && !l.CanName(shape) {
		err = fmt.Errorf("package %s cannot name %s", l.Name, shape.Go)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return shape, nil
}

// outcome returns a function's results apart from an error that comes last, and whether one does.
func outcome(results *types.Tuple) (values []types.Type, fails bool) {
	for v := range results.Variables() {
		values = append(values, v.Type())
	}
	if last := len(values) - 1; last >= 0 && types.Identical(values[last], errorType) {
		return values[:last], true
	}
	return values, false
}

// readFunc also takes a variable that holds a function, which is how one of another package gets a directive.
func (f *Function) readFunc() (takes *types.Signature, gives types.Type, err error) {
	takes, isFunc := f.Object.Type().Underlying().(*types.Signature)
	if _, isType := f.Object.(*types.TypeName); isType || !isFunc || takes.TypeParams().Len() > 0 {
		return nil, nil, errors.New("it must be a function with no type parameters")
	}
	var values []types.Type
	if values, f.Fails = outcome(takes.Results()); len(values) != 1 {
		return nil, nil, errors.New("it must return one value, and then at most an error")
	}
	if yielded := yieldParams(values[0]); yielded != nil {
		f.Kind = Rows
		if values, f.ResultFails = outcome(yielded); len(values) != 1 {
			return nil, nil, errors.New("its iterator must be an iter.Seq[T] or an iter.Seq2[T, error]")
		}
	}
	return takes, values[0], nil
}

// yieldParams returns what t yields, if it is an iterator.
func yieldParams(t types.Type) *types.Tuple {
	iterator, ok := t.Underlying().(*types.Signature)
	if !ok || iterator.Params().Len() != 1 || iterator.Results().Len() != 0 {
		return nil
	}
	yield, ok := types.Unalias(iterator.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Variadic() || yield.Results().Len() != 1 || yield.Results().At(0).Type() != types.Typ[types.Bool] {
		return nil
	}
	return yield.Params()
}

func (f *Function) readAggregate() (takes *types.Signature, gives types.Type, err error) {
	state := f.Object.Type()
	add, merge, result := method(state, "Add"), method(state, "Merge"), method(state, "Result")
	if _, isType := f.Object.(*types.TypeName); !isType || isGeneric(state) || add == nil || merge == nil || result == nil {
		return nil, nil, errors.New("it must be a type with the methods Add, Merge and Result, and no type parameters")
	}
	var added, merged, results []types.Type
	added, f.Fails = outcome(add.Results())
	merged, f.MergeFails = outcome(merge.Results())
	results, f.ResultFails = outcome(result.Results())
	switch f.Kind = Aggregate; {
	case len(added) > 0:
		return nil, nil, errors.New("its method Add may return only an error")
	case len(merged) > 0 || merge.Params().Len() != 1 || !types.Identical(merge.Params().At(0).Type(), types.NewPointer(state)):
		return nil, nil, fmt.Errorf("its method Merge must take a *%s, and may return only an error", f.Object.Name())
	case len(results) != 1 || result.Params().Len() > 0:
		return nil, nil, errors.New("its method Result must take nothing, and return one value and then at most an error")
	}
	return add, results[0], nil
}
