// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.analysis.ReportData.CHART_SITES;
import static org.heapsampler.analysis.ReportData.TABLE_ROWS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * What the report's script shows of heap profiles, or of native ones. Those have sources where the
 * others have classes.
 */
final class SampleData {
  private final Recordings recordings;
  private final List<Profile> latest;
  private final List<Profile> base;
  private final Optional<Operations> operations;
  private final List<SampleType> types = new ArrayList<>(List.of(SampleType.values()));

  /** Takes profiles of one kind. */
  SampleData(List<Profile> profiles, List<Profile> base) {
    this.recordings = Recordings.of(profiles);
    this.latest = recordings.summable();
    this.base = Recordings.of(base).summable();
    this.operations = Operations.of(this.base, latest);
    latest.forEach(profile -> types.retainAll(profile.types()));
    this.base.forEach(profile -> types.retainAll(profile.types()));
    if (types.isEmpty()) {
      throw new MissingDataException("the profiles have no sample type in common");
    }
  }

  List<String> notes() {
    return Benchmark.notes(latest);
  }

  JsonObject toJson(int flameNodes) {
    JsonObject json = new JsonObject();
    json.addProperty("event", ReportData.kindOf(latest.get(0)).id());
    json.add("recordings", Json.array(latest, TABLE_ROWS, ReportData::facts));
    json.add("types", Json.array(types, types.size(), this::tables));
    json.add("classes", classes());
    // The base's frames are compared as if it had run as many operations.
    double baseFactor = operations.map(each -> (double) each.after() / each.before()).orElse(1.0);
    json.add("flame", ReportData.flame(latest, base, types, flameNodes, baseFactor));
    recordings.series().stream()
        .max(Comparator.comparingInt(List::size))
        .filter(series -> series.size() > 1 && types.contains(INUSE_SPACE))
        .ifPresent(series -> json.add("growth", growth(series)));
    return json;
  }

  private JsonObject tables(SampleType type) {
    Top sites = Top.of(latest, type, Grouping.APP);
    JsonObject json = Json.estimate(type.id(), sites.total());
    json.addProperty("bytes", type.countsBytes());
    json.add("sites", ReportData.ranking(sites));
    json.addProperty("siteCount", sites.entries().size());
    if (type == SampleType.REACHABLE_SPACE && latest.stream().anyMatch(Holders::hasPaths)) {
      json.add("holders", ReportData.ranking(Top.of(latest, type, Grouping.HOLDER)));
    }
    if (!base.isEmpty()) {
      Diff diff = Diff.of(base, latest, type, Grouping.APP);
      ReportData.addChanges(diff, json);
      json.addProperty("tooFewSamples", diff.hasTooFewSamples());
    }
    return json;
  }

  /** A native profile has lost its sources if the agent had to cut it. */
  private JsonArray classes() {
    if (latest.get(0).isNative()
        && latest.stream()
            .flatMap(each -> each.rows().stream())
            .allMatch(row -> row.source().isEmpty())) {
      return new JsonArray();
    }
    SampleType order = types.contains(INUSE_SPACE) ? INUSE_SPACE : types.get(0);
    List<ClassSummary> all = ClassSummary.of(latest, order);
    // The table sorts by either, so it needs the leaders of both.
    List<ClassSummary> shown =
        new ArrayList<>(all.subList(0, Math.min(TABLE_ROWS / 2, all.size())));
    all.stream()
        .skip(shown.size())
        .sorted(Comparator.comparingLong(summary -> -summary.allocatedBytes()))
        .limit(TABLE_ROWS / 2)
        .forEach(shown::add);
    return Json.array(shown, TABLE_ROWS, Json::of);
  }

  /** Follows the sites that are largest at the series' highest point. */
  private static JsonObject growth(List<Profile> series) {
    Profile fullest =
        series.stream().max(Comparator.comparingLong(p -> p.total(INUSE_SPACE))).orElseThrow();
    List<String> sites =
        Top.of(List.of(fullest), INUSE_SPACE, Grouping.APP).entries().stream()
            .limit(CHART_SITES)
            .map(Top.Entry::name)
            .toList();
    JsonObject json = new JsonObject();
    json.add("sites", Json.strings(sites));
    json.add("points", Json.array(series, series.size(), profile -> point(profile, sites)));
    return json;
  }

  private static JsonObject point(Profile profile, List<String> sites) {
    Map<String, List<Row>> groups = Grouping.APP.group(List.of(profile), INUSE_SPACE);
    List<Long> values =
        sites.stream()
            .map(site -> Rows.sum(groups.getOrDefault(site, List.of()), INUSE_SPACE))
            .toList();
    JsonObject json = ReportData.facts(profile);
    json.addProperty("total", profile.total(INUSE_SPACE));
    json.add("values", Json.numbers(values));
    return json;
  }
}
