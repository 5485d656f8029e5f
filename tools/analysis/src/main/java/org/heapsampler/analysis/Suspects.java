// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.heapsampler.analysis.Checkpoint.Source;
import org.heapsampler.analysis.LeakJudge.Evidence;
import org.heapsampler.api.Row;

/** Puts each source before the judge, and makes one suspect of all that is found at a site. */
final class Suspects {
  private record Finding(Source source, List<Row> rows, List<Evidence> evidence) {}

  private Suspects() {}

  static List<Suspect> in(List<Checkpoint> series) {
    Checkpoint end = series.get(series.size() - 1);
    Map<String, List<Finding>> bySite = new LinkedHashMap<>();
    for (Source source : end.rows().keySet()) {
      List<Evidence> evidence = new LeakJudge(series, source).evidence();
      if (!evidence.isEmpty()) {
        bySite
            .computeIfAbsent(source.site(), site -> new ArrayList<>())
            .add(new Finding(source, end.reachable(source), evidence));
      }
    }
    Holders holders = new Holders(end.profile());
    return bySite.values().stream().map(findings -> suspect(end, findings, holders)).toList();
  }

  private static Suspect suspect(Checkpoint end, List<Finding> findings, Holders holders) {
    findings.sort(Comparator.comparingLong(finding -> -Rows.sum(finding.rows, REACHABLE_SPACE)));
    Finding largest = findings.get(0);
    List<Row> rows = new ArrayList<>();
    findings.forEach(finding -> leakingHolders(end, finding.rows, holders).forEach(rows::addAll));
    List<Row> held = leakingHolders(end, largest.rows, holders).get(0);
    Optional<Suspect.Holder> holder =
        Rows.largestGroup(held, REACHABLE_SPACE, Row::path).stream()
            .findFirst()
            .flatMap(Row::path)
            .map(path -> new Suspect.Holder(holders.holderOf(held.get(0)), Holders.elements(path)));
    return new Suspect(
        largest.source.site(),
        findings.stream().map(finding -> finding.source.className()).toList(),
        Estimate.of(rows, REACHABLE_SPACE),
        findings.stream().flatMap(finding -> finding.evidence.stream()).anyMatch(Evidence::strong),
        largest.evidence.stream().map(Evidence::text).toList(),
        new Births(end, rows).bytes(),
        List.copyOf(Rows.largestGroup(held, REACHABLE_SPACE, Row::stack).get(0).stack()),
        holder,
        end.profile().comment("pid"));
  }

  /**
   * Splits rows by holder, the most ages first. One site may feed both a leak and a bounded cache;
   * the cache, with far fewer ages, is left out.
   */
  private static List<List<Row>> leakingHolders(Checkpoint end, List<Row> rows, Holders holders) {
    ToIntFunction<List<Row>> ages = held -> new Births(end, held).ages();
    List<List<Row>> groups = new ArrayList<>(Rows.groupBy(rows, holders::holderOf).values());
    groups.sort(
        Comparator.comparingInt(ages)
            .thenComparingLong(held -> Rows.sum(held, REACHABLE_SPACE))
            .reversed());
    int most = ages.applyAsInt(groups.get(0));
    groups.removeIf(held -> 2 * ages.applyAsInt(held) < most);
    return groups;
  }
}
