// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.Aggregator;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;

/**
 * The bytes per operation of some iterations. The sites are results derived from this one, so that
 * JMH asks for them after it has aggregated, and they are the top sites of all forks together.
 */
final class AllocationResult extends Result<AllocationResult> {
  static final String LABEL = "heapsampler.alloc.norm";

  private static final long serialVersionUID = 1;
  private static final String UNIT = "B/op";

  private final List<Iteration> iterations;
  private final int topSites;

  AllocationResult(List<Iteration> iterations, int topSites) {
    super(
        ResultRole.SECONDARY,
        LABEL,
        statistics(iterations, Iteration::total),
        UNIT,
        AggregationPolicy.AVG);
    this.iterations = iterations;
    this.topSites = topSites;
  }

  List<Iteration> iterations() {
    return iterations;
  }

  @Override
  protected Aggregator<AllocationResult> getThreadAggregator() {
    return this::join;
  }

  @Override
  protected Aggregator<AllocationResult> getIterationAggregator() {
    return this::join;
  }

  @Override
  protected List<Derived> getDerivativeResults() {
    List<Derived> results = new ArrayList<>();
    results.add(new Derived(LABEL + ":margin", of(margin())));
    for (String site : topSites()) {
      results.add(
          new Derived(
              "heapsampler.site:" + site,
              statistics(iterations, iteration -> iteration.sites().getOrDefault(site, 0.0))));
    }
    return results;
  }

  /** The iterations are sampled independently, so the squares of their margins add up. */
  private double margin() {
    double squares = iterations.stream().mapToDouble(each -> each.margin() * each.margin()).sum();
    return Math.sqrt(squares) / iterations.size();
  }

  private List<String> topSites() {
    Map<String, Double> sums = new HashMap<>();
    for (Iteration iteration : iterations) {
      iteration.sites().forEach((site, bytes) -> sums.merge(site, bytes, Double::sum));
    }
    return sums.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .limit(topSites)
        .map(Map.Entry::getKey)
        .toList();
  }

  private AllocationResult join(Collection<AllocationResult> results) {
    return new AllocationResult(
        results.stream().flatMap(result -> result.iterations.stream()).toList(), topSites);
  }

  private static Statistics statistics(List<Iteration> iterations, ToDoubleFunction<Iteration> of) {
    return new ListStatistics(iterations.stream().mapToDouble(of).toArray());
  }

  /** Unlike JMH's ScalarDerivativeResult it has a value for each iteration, and so an error. */
  static final class Derived extends Result<Derived> {
    private static final long serialVersionUID = 1;

    Derived(String label, Statistics statistics) {
      super(ResultRole.SECONDARY_DERIVATIVE, label, statistics, UNIT, AggregationPolicy.AVG);
    }

    @Override
    protected Aggregator<Derived> getThreadAggregator() {
      throw new UnsupportedOperationException("JMH derives results anew instead of aggregating");
    }

    @Override
    protected Aggregator<Derived> getIterationAggregator() {
      return getThreadAggregator();
    }

    /** The summary has the numbers; a paragraph for each site would bury the benchmark's result. */
    @Override
    public String extendedInfo() {
      return "";
    }
  }
}
