package godecl

import (
	"errors"
	"fmt"
	"go/types"

	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

var errorType = types.Universe.Lookup("error").Type()

// goSignature is what a declaration takes and gives.
type goSignature struct {
	kind  udf.Kind
	takes *types.Signature
	gives types.Type
}

func (l *loader) function(d *directive) error {
	f := &Function{Declaration: d.Declaration}
	read := f.readFunc
	if d.verb == "aggregate" {
		read = f.readAggregate
	}
	declared, err := read()
	if err != nil {
		return err
	}
	f.Function, err = udf.Describe(d.takeTypes(declared), d.takeTraits(declared.kind))
	if err != nil {
		return explainUndefined(err)
	}
	if err := f.Check(l.checkCanName); err != nil {
		return err
	}
	l.Functions = append(l.Functions, f)
	return nil
}

func (d *directive) takeTraits(kind udf.Kind) ir.Trait {
	flag, trait := "+volatile", ir.Volatile
	if kind == udf.Aggregate {
		flag, trait = "+ordered", ir.OrderSensitive
	}
	if _, given := d.take(flag); given {
		return trait
	}
	return 0
}

// takeTypes returns the signature with the SQL types that the directive chooses as name=type.
func (d *directive) takeTypes(declared goSignature) udf.Signature {
	variable := func(name string, t types.Type) udf.Variable {
		choice, _ := d.take(name)
		return udf.Variable{Name: name, Go: checked{t}, SQL: choice}
	}
	signature := udf.Signature{Kind: declared.kind, Variadic: declared.takes.Variadic(), Result: variable("result", declared.gives)}
	params := declared.takes.Params()
	for i := range params.Len() {
		name := params.At(i).Name()
		if name == "" || name == "_" {
			name = udf.DefaultName(i)
		}
		t := params.At(i).Type()
		if signature.Variadic && i == params.Len()-1 {
			t = t.(*types.Slice).Elem()
		}
		signature.Params = append(signature.Params, variable(name, t))
	}
	return signature
}

// checkCanName refuses a type that the adapter, which is in the package, could not spell.
func (l *loader) checkCanName(shape *gotype.Shape) error {
	if !l.CanName(shape) {
		return fmt.Errorf("package %s cannot name %s", l.Name, shape.Go)
	}
	return nil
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
func (f *Function) readFunc() (goSignature, error) {
	takes, isFunc := f.Object.Type().Underlying().(*types.Signature)
	if _, isType := f.Object.(*types.TypeName); isType || !isFunc || takes.TypeParams().Len() > 0 {
		return goSignature{}, errors.New("it must be a function with no type parameters")
	}
	values, fails := outcome(takes.Results())
	if len(values) != 1 {
		return goSignature{}, errors.New("it must return one value, and then at most an error")
	}
	f.Fails = fails
	yielded := yieldParams(values[0])
	if yielded == nil {
		return goSignature{udf.Scalar, takes, values[0]}, nil
	}
	values, f.ResultFails = outcome(yielded)
	if len(values) != 1 {
		return goSignature{}, errors.New("its iterator must be an iter.Seq[T] or an iter.Seq2[T, error]")
	}
	return goSignature{udf.Table, takes, values[0]}, nil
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

func (f *Function) readAggregate() (goSignature, error) {
	state := f.Object.Type()
	add, merge, result := method(state, "Add"), method(state, "Merge"), method(state, "Result")
	if _, isType := f.Object.(*types.TypeName); !isType || isGeneric(state) || add == nil || merge == nil || result == nil {
		return goSignature{}, errors.New("it must be a type with the methods Add, Merge and Result, and no type parameters")
	}
	var added, merged, results []types.Type
	added, f.Fails = outcome(add.Results())
	merged, f.MergeFails = outcome(merge.Results())
	results, f.ResultFails = outcome(result.Results())
	switch {
	case len(added) > 0:
		return goSignature{}, errors.New("its method Add may return only an error")
	case len(merged) > 0 || merge.Params().Len() != 1 || !types.Identical(merge.Params().At(0).Type(), types.NewPointer(state)):
		return goSignature{}, fmt.Errorf("its method Merge must take a *%s, and may return only an error", f.Object.Name())
	case len(results) != 1 || result.Params().Len() > 0:
		return goSignature{}, errors.New("its method Result must take nothing, and return one value and then at most an error")
	}
	return goSignature{udf.Aggregate, add, results[0]}, nil
}
