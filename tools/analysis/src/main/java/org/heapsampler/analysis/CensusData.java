// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.NATIVE_SPACE;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/** What the report's script shows of censuses, in the shapes that it has for heap profiles. */
final class CensusData {
  private static final int TREE_HOLDERS = 30;

  private final Recordings recordings;
  private final List<Profile> latest;
  private final List<Profile> base;
  private final List<SampleType> types = new ArrayList<>(List.of(INUSE_SPACE, INUSE_OBJECTS));

  /** Takes only censuses. */
  CensusData(List<Profile> censuses, List<Profile> base) {
    this.recordings = Recordings.of(censuses);
    this.latest = recordings.summable();
    this.base = Recordings.of(base).summable();
    if (latest.stream().anyMatch(census -> census.total(NATIVE_SPACE) > 0)
        && Stream.concat(latest.stream(), this.base.stream()).allMatch(Censuses::isComplete)) {
      types.add(NATIVE_SPACE);
    }
  }

  JsonObject toJson(int flameNodes) {
    JsonObject json = new JsonObject();
    json.addProperty("event", Event.CENSUS.id());
    json.add("recordings", Json.array(latest, ReportData.TABLE_ROWS, ReportData::facts));
    json.add("trees", Json.array(latest, TREE_HOLDERS, CensusData::tree));
    json.add("types", Json.array(types, types.size(), this::tables));
    json.add(
        "classes",
        Json.array(ClassSummary.of(latest, INUSE_SPACE), ReportData.TABLE_ROWS, Json::ofCounted));
    JsonObject flame = ReportData.flame(latest, base, types, flameNodes, 1);
    // By its name alone, a static field such as App.CACHE would pass for a class.
    Set<String> classes = new HashSet<>();
    latest.forEach(census -> census.rows().forEach(row -> classes.add(Rows.className(row))));
    flame.add(
        "classes",
        Json.strings(
            flame.getAsJsonArray("names").asList().stream()
                .map(name -> name.getAsString())
                .filter(classes::contains)
                .toList()));
    json.add("flame", flame);
    recordings.series().stream()
        .map(CensusSeries::new)
        .filter(series -> series.size() > 1)
        .max(Comparator.comparingInt(CensusSeries::size))
        .ifPresent(series -> json.add("growth", growth(series)));
    return json;
  }

  private static JsonObject tree(Profile census) {
    HolderTree tree = HolderTree.of(census);
    JsonObject json = ReportData.facts(census);
    json.addProperty("totals", HolderText.totals(tree.total()));
    json.add("holders", Json.array(tree.holders(), TREE_HOLDERS, node -> Json.of(node, tree)));
    json.add("notes", Json.strings(tree.notes()));
    return json;
  }

  private JsonObject tables(SampleType type) {
    Top holders = Top.of(latest, type, Grouping.HOLDER);
    JsonObject json = Json.estimate(type.id(), holders.total());
    json.addProperty("bytes", type.countsBytes());
    json.add("holders", ReportData.ranking(holders));
    if (!base.isEmpty()) {
      ReportData.addChanges(Diff.of(base, latest, type, Grouping.HOLDER), json);
    }
    return json;
  }

  /** Follows the holders that were largest at any time. */
  private static JsonObject growth(CensusSeries series) {
    Map<String, Long> peaks = new HashMap<>();
    for (Holding holding : series.holdings()) {
      IntStream.range(0, series.size())
          .forEach(census -> peaks.merge(holding.name(), holding.at(census).bytes(), Math::max));
    }
    List<Holding> shown =
        series.holdings().stream()
            .sorted(Comparator.comparingLong(holding -> -peaks.getOrDefault(holding.name(), 0L)))
            .limit(ReportData.CHART_SITES)
            .toList();
    JsonArray points = new JsonArray();
    for (int i = 0; i < series.size(); i++) {
      int census = i;
      JsonObject point = ReportData.facts(series.census(census));
      point.addProperty("duration", series.millis(census));
      point.addProperty("total", series.census(census).total(INUSE_SPACE));
      point.add(
          "values", Json.numbers(shown.stream().map(each -> each.at(census).bytes()).toList()));
      points.add(point);
    }
    JsonObject json = new JsonObject();
    json.add("sites", Json.strings(shown.stream().map(Holding::name).toList()));
    json.add("points", points);
    return json;
  }
}
