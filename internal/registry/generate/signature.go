package main

import (
	"errors"
	"fmt"
	"go/types"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

// readObject describes a function, or an aggregate's state type.
func (d *declaration) readObject(object types.Object) error {
	if signature, ok := object.Type().(*types.Signature); ok {
		return errors.Join(d.readInstances(signature.TypeParams()), d.readParams(signature), d.readResults(signature))
	}
	state, ok := object.Type().(*types.Named)
	if !ok {
		return errors.New("an aggregate is a named type")
	}
	add, result := method(state, "Add"), method(state, "Result")
	if add == nil || result == nil {
		return errors.New("an aggregate needs Add, Merge and Result methods")
	}
	err := errors.Join(d.readInstances(state.TypeParams()), d.readParams(add), d.readResults(result))
	d.goFunc.Aggregate, d.goFunc.MayFail = true, add.Results().Len() > 0
	return err
}

func method(t *types.Named, name string) *types.Signature {
	if object, _, _ := types.LookupFieldOrMethod(t, true, t.Obj().Pkg(), name); object != nil {
		signature, _ := object.Type().(*types.Signature)
		return signature
	}
	return nil
}

// readInstances lists every choice of layouts that the constraints allow.
func (d *declaration) readInstances(params *types.TypeParamList) error {
	d.goFunc.TypeParams, d.instances = params.Len(), []ir.TypeArgs{{}}
	if params.Len() > len(ir.TypeArgs{}) {
		return errors.New("too many type parameters")
	}
	for param := range params.TypeParams() {
		var longer []ir.TypeArgs
		for _, args := range d.instances {
			for _, args[param.Index()] = range allowedLayouts(param.Constraint()) {
				longer = append(longer, args)
			}
		}
		d.instances = longer
	}
	return nil
}

func allowedLayouts(constraint types.Type) (allowed []ir.GoType) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			allowed = append(allowed, allowedLayouts(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			allowed = append(allowed, allowedLayouts(term.Type())...)
		}
	default:
		if concrete, err := goType(constraint); err == nil {
			allowed = append(allowed, concrete)
		}
	}
	slices.Sort(allowed)
	return slices.Compact(allowed)
}

func (d *declaration) readParams(signature *types.Signature) (err error) {
	d.goFunc.Variadic = signature.Variadic()
	typeRole := ir.ResultType
	for i := range signature.Params().Len() {
		t, param := types.Unalias(signature.Params().At(i).Type()), ir.GoParam{}
		if signature.Variadic() && i == signature.Params().Len()-1 {
			t = types.Unalias(t.(*types.Slice).Elem())
		}
		switch t.String() {
		case "*" + gosyntax.Fn + ".Context":
			param.Role = ir.Context
		case "*" + gosyntax.Types + ".Type":
			param.Role = typeRole
		default:
			if named, ok := t.(*types.Named); ok && named.Obj().Name() == "Opt" {
				t, param.Optional = named.TypeArgs().At(0), true
			}
			if param.Type, err = goType(t); err != nil {
				return err
			}
			typeRole = ir.ArgumentType
		}
		d.goFunc.Params = append(d.goFunc.Params, param)
	}
	return nil
}

func (d *declaration) readResults(signature *types.Signature) (err error) {
	results := slices.Collect(signature.Results().Variables())
	cut := func(name string) bool {
		found := len(results) > 1 && results[len(results)-1].Type().String() == name
		if found {
			results = results[:len(results)-1]
		}
		return found
	}
	d.goFunc.MayFail = cut("error")
	d.goFunc.MayBeNull = cut("bool")
	if len(results) != 1 {
		return errors.New("the results must be a value, then maybe a bool, then maybe an error")
	}
	d.goFunc.Result, err = goType(results[0].Type())
	return err
}

func goType(t types.Type) (ir.GoType, error) {
	t = types.Unalias(t)
	if param, ok := t.(*types.TypeParam); ok {
		return ir.GoTypeParam + ir.GoType(param.Index()), nil
	}
	for i, known := range gosyntax.GoTypes {
		if t.String() == known.Name || t.String() == known.Package+"."+known.Name {
			return ir.GoType(i), nil
		}
	}
	return 0, fmt.Errorf("%s is not the Go type of a SQL value", t)
}
