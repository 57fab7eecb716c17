package optimize

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/cte"
	"github.com/sqlc-go/sqlc-go/optimize/internal/decorrelate"
	"github.com/sqlc-go/sqlc-go/optimize/internal/desugar"
	"github.com/sqlc-go/sqlc-go/optimize/internal/eager"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/optimize/internal/hints"
	"github.com/sqlc-go/sqlc-go/optimize/internal/inequality"
	"github.com/sqlc-go/sqlc-go/optimize/internal/joinorder"
	"github.com/sqlc-go/sqlc-go/optimize/internal/members"
	"github.com/sqlc-go/sqlc-go/optimize/internal/pass"
	"github.com/sqlc-go/sqlc-go/optimize/internal/prune"
	"github.com/sqlc-go/sqlc-go/optimize/internal/pushdown"
	"github.com/sqlc-go/sqlc-go/optimize/internal/reduce"
	"github.com/sqlc-go/sqlc-go/optimize/internal/seeded"
	"github.com/sqlc-go/sqlc-go/optimize/internal/simplify"
	"github.com/sqlc-go/sqlc-go/optimize/internal/unsort"
)

func (o Optimizer) batches(b *pass.Builder) []rule.Batch {
	aggregates := build.Aggregates{Functions: o.Functions}
	inline := b.Whole("inlineCTEs", cte.Inline)
	unnest := once("unnest",
		b.Whole("attachHints", hints.Attach),
		b.Whole("unnestSubqueries", decorrelate.Unnest),
		b.Up("set operations", pass.On("replaceSetOp", desugar.ReplaceSetOp)),
		inline,
		b.Up("failing CTEs", pass.On("deferFailingProjections", cte.DeferFailingProjections)),
		inline,
		b.Whole("fixSeededOrder", seeded.FixOrder))
	distinct := b.Up("distinct", pass.On("splitDistinctAggregate", desugar.Distinct{Aggregates: aggregates}.SplitDistinctAggregate))
	if o.Off {
		return []rule.Batch{unnest, repeat("extra", o.Extra...), once("distinct", distinct)}
	}

	simplifier := simplify.Simplifier{Functions: o.Functions, Evaluate: o.Evaluate}
	narrower := cte.NewNarrower()
	sharer := cte.Sharer{Aggregates: aggregates}
	aliases := b.Whole("removeAliases", reduce.RemoveAliases)
	columns := b.Whole("pruneColumns", prune.Columns)
	normalize := []rule.Rule{aliases, columns, expressionRules(b, simplifier), operatorRules(b, simplifier), pushdownRules(b, o.Evaluate)}
	projections := b.Up("projections",
		pass.On("collapseProjects", reduce.CollapseProjects),
		pass.On("dropIdentityProject", reduce.DropIdentityProject))
	return []rule.Batch{
		unnest,
		repeat("normalize", normalize...),
		repeat("extra", o.Extra...),
		once("inequalities",
			b.Whole("aggregateInOrder", inequality.AggregateInOrder(aggregates)),
			b.Whole("takeNearestInOrder", inequality.TakeNearestInOrder(aggregates)),
			b.Whole("testExistenceByExtreme", inequality.TestExistenceByExtreme(aggregates))),
		once("infer",
			b.Whole("assumeStatistics", estimate.AssumeStatistics),
			b.Up("or", pass.On("inferFiltersFromOr", pushdown.InferFiltersFromOr)),
			b.Whole("inferFilters", pushdown.InferFilters),
			b.Whole("inlineLargeJoins", cte.InlineLargeJoins),
			b.Whole("inlineSlicedAggregates", cte.InlineSlicedAggregates),
			b.Up("shared CTEs", pass.On("pushReaderFilters", narrower.PushReaderFilters)),
			b.Whole("shareFilteredTotals", sharer.ShareFilteredTotals),
			b.Up("modes", pass.On("countBeforeMode", desugar.Mode{Aggregates: aggregates}.CountBeforeMode)),
			distinct),
		repeat("normalize again", append(normalize, b.Whole("inlineFailingCTEs", narrower.InlineFailing))...),
		once("fixed keys",
			b.Up("fixed keys", pass.On("dropFixedKeys", reduce.DropFixedKeys), pass.On("dropFixedEqualities", reduce.DropFixedEqualities)),
			b.Up("labels", pass.On("numberLabelKeys", reduce.NumberLabelKeys)),
			aliases, columns, projections),
		once("order by cost",
			b.Whole("shareCommonAggregates", sharer.ShareCommonAggregates),
			b.Whole("reorderJoins", joinorder.Reorder),
			b.Up("scans",
				pass.On("boundCalendarFilters", pushdown.Calendar{Functions: o.Functions}.BoundCalendarFilters),
				pass.On("orderScanFilters", pushdown.OrderScanFilters))),
		once("aggregate early", columns, projections,
			b.Whole("aggregateEagerly", eager.Aggregator{Aggregates: aggregates}.AggregateEagerly),
			b.Whole("buildFilteredSides", joinorder.BuildFilteredSides), projections),
		once("sorts",
			b.Whole("aggregateWholePartitions", unsort.AggregateWholePartitions),
			b.Whole("scanOnceForOwnGroups", cte.ScanOnceForOwnGroups),
			b.Down("top-k",
				pass.On("pushTopKIntoUnion", unsort.PushTopKIntoUnion),
				pass.On("computeAfterTopK", unsort.ComputeAfterTopK))),
		once("compute early", b.Whole("computeBeforeJoins", eager.ComputeBeforeJoins), columns, projections),
		once("windows", b.Up("windows",
			pass.On("limitRankedWindow", pushdown.LimitRankedWindow),
			pass.On("numberTopRows", unsort.NumberTopRows))),
		once("json", b.Whole("narrowFromJSON", simplify.NarrowFromJSON),
			b.Up("paths", pass.On("shareJSONPaths", simplifier.ShareJSONPaths))),
		once("units", b.Exprs("units", pass.On("resolveTimeUnit", simplifier.ResolveTimeUnit))),
		once("sources", rule.Up("narrowSource", pushdown.NarrowSource)),
		once("members", b.Whole("readMembers", members.Reader{Functions: o.Functions}.ReadMembers)),
	}
}

func expressionRules(b *pass.Builder, s simplify.Simplifier) rule.Rule {
	return b.Exprs("expressions",
		pass.On("propagateNull", simplify.PropagateNull),
		pass.On("dropCast", simplify.DropCast),
		pass.On("trimCoalesce", simplify.TrimCoalesce),
		pass.On("trimCase", simplify.TrimCase),
		pass.On("inlineLet", simplify.InlineLet),
		pass.On("pushNot", simplify.PushNot),
		pass.On("flattenOr", simplify.FlattenOr),
		pass.On("factorOr", simplify.FactorOr),
		pass.On("mergeEqualities", simplify.MergeEqualities),
		pass.On("flattenAnd", simplify.FlattenAnd),
		pass.On("shortenIn", simplify.ShortenIn),
		pass.On("normalizeComparison", simplify.NormalizeComparison),
		pass.On("unwrapCastInComparison", simplify.UnwrapCastInComparison),
		pass.On("simplifyLike", s.SimplifyLike),
		pass.On("pickField", simplify.PickField),
		pass.On("fuseSplit", s.FuseSplit),
		pass.On("countFiltered", simplify.CountFiltered),
		pass.On("dropInnerCaseConversion", simplify.DropInnerCaseConversion),
		pass.On("dropIdempotentDistinct", reduce.DropIdempotentDistinct),
		pass.On("foldConstant", s.FoldConstant))
}

func operatorRules(b *pass.Builder, s simplify.Simplifier) rule.Rule {
	return b.Up("operators",
		pass.On("sinkBarrier", pushdown.SinkBarrier),
		pass.On("openBarrier", pushdown.OpenBarrier),
		pass.On("simplifyCondition", simplify.SimplifyCondition),
		pass.On("inlineLetInJoin", simplify.InlineLetInJoin),
		pass.On("dropNullChecks", s.DropNullChecks),
		pass.On("propagateEmpty", reduce.PropagateEmpty),
		pass.On("dropUnmatchedJoin", reduce.DropUnmatchedJoin),
		pass.On("relaxSingleJoin", reduce.RelaxSingleJoin),
		pass.On("dropOneRowJoin", reduce.DropOneRowJoin),
		pass.On("dropDistinctInExistenceTest", reduce.DropDistinctInExistenceTest),
		pass.On("limitExistenceTest", reduce.LimitExistenceTest),
		pass.On("mirrorRightJoin", reduce.MirrorRightJoin),
		pass.On("flattenUnion", reduce.FlattenUnion),
		pass.On("dropUnobservedSort", reduce.DropUnobservedSort),
		pass.On("dropConstantSortKeys", reduce.DropConstantSortKeys),
		pass.On("shareAggregateCalls", reduce.ShareAggregateCalls),
		pass.On("dropConstantKeys", reduce.DropConstantKeys),
		pass.On("dropRedundantDistinct", reduce.DropRedundantDistinct),
		pass.On("collapseProjects", reduce.CollapseProjects),
		pass.On("dropIdentityProject", reduce.DropIdentityProject))
}

func pushdownRules(b *pass.Builder, evaluate ir.Evaluator) rule.Rule {
	return b.Down("pushdown",
		pass.On("dropTrueFilter", pushdown.DropTrueFilter),
		pass.On("mergeFilters", pushdown.MergeFilters),
		pass.On("pushFilterIntoScan", pushdown.PushFilterIntoScan),
		pass.On("flattenScanFilters", pushdown.FlattenScanFilters),
		pass.On("pushFilterBelowProject", pushdown.PushFilterBelowProject),
		pass.On("pushFilterBelowAggregate", pushdown.PushFilterBelowAggregate),
		pass.On("pushFilterBelowWindow", pushdown.PushFilterBelowWindow),
		pass.On("pushFilterBelowExpand", pushdown.PushFilterBelowExpand),
		pass.On("pushFilterBelowRowOperator", pushdown.PushFilterBelowRowOperator),
		pass.On("pushFilterIntoUnion", pushdown.PushFilterIntoUnion),
		pass.On("pushFilterIntoWith", pushdown.PushFilterIntoWith),
		pass.On("pushFilterBelowBarrier", pushdown.Barriers{Evaluate: evaluate}.PushFilterBelowBarrier),
		pass.On("narrowOuterJoin", pushdown.NarrowOuterJoin),
		pass.On("makeAntiJoin", pushdown.MakeAntiJoin),
		pass.On("pushFilterIntoJoin", pushdown.PushFilterIntoJoin),
		pass.On("narrowOuterJoinBelowJoin", pushdown.NarrowOuterJoinBelowJoin),
		pass.On("pushJoinCondition", pushdown.PushJoinCondition),
		pass.On("mergeLimits", pushdown.MergeLimits),
		pass.On("pushLimitBelowProject", pushdown.PushLimitBelowProject),
		pass.On("pushLimitIntoUnion", pushdown.PushLimitIntoUnion))
}

func once(name string, passes ...rule.Rule) rule.Batch { return rule.Batch{Name: name, Rules: passes} }

func repeat(name string, passes ...rule.Rule) rule.Batch {
	return rule.Batch{Name: name, FixedPoint: true, Rules: passes}
}
