// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_SPACE;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/** All that the report's script shows. Its size is bounded, whatever the size of the profiles. */
final class ReportData {
  static final int TABLE_ROWS = 300;
  private static final int SUSPECTS = 30;
  private static final int SUSPECT_SITES = 4;
  static final int CHART_SITES = 6;
  private static final List<String> FACTS =
      List.of("pid", "collector", "heap_used", "heap_max", "resident_size");

  private final List<Profile> all;
  private final Optional<CensusData> censuses;
  private final Recordings recordings;
  private final List<Profile> latest;
  private final List<Profile> base;
  private final Optional<Operations> operations;
  private final List<String> notes = new ArrayList<>();
  private final List<SampleType> types = new ArrayList<>(List.of(SampleType.values()));

  ReportData(List<Profile> profiles, List<Profile> base) {
    this.all = Recordings.of(profiles).profiles();
    List<Profile> counted = ofKind(true, all);
    this.censuses =
        counted.isEmpty()
            ? Optional.empty()
            : Optional.of(new CensusData(counted, ofKind(true, base)));
    this.recordings = Recordings.of(ofKind(false, all));
    this.latest = recordings.summable();
    this.base = Recordings.of(ofKind(false, base)).summable();
    if (!base.isEmpty()
        && base.stream()
            .noneMatch(each -> each.isCensus() ? !counted.isEmpty() : !latest.isEmpty())) {
      throw new MissingDataException(CensusDiff.TWO_KINDS);
    }
    notes.addAll(Heaps.notes(profiles));
    Heaps.notes(base).forEach(note -> notes.add("Base: " + note));
    notes.addAll(Benchmark.notes(latest));
    notes.addAll(Caveats.of(all));
    this.operations = Operations.of(this.base, latest);
    latest.forEach(profile -> types.retainAll(profile.types()));
    this.base.forEach(profile -> types.retainAll(profile.types()));
    if (types.isEmpty()) {
      throw new MissingDataException("the profiles have no sample type in common");
    }
  }

  private static List<Profile> ofKind(boolean isCensus, List<Profile> profiles) {
    return profiles.stream().filter(profile -> profile.isCensus() == isCensus).toList();
  }

  JsonObject toJson(String title, int flameNodes) {
    JsonObject json = new JsonObject();
    json.addProperty("title", title);
    json.add("recordings", Json.array(latest, TABLE_ROWS, ReportData::facts));
    json.add("caveats", Json.strings(notes));
    json.add("leaks", leaks());
    censuses.ifPresent(data -> json.add("census", data.toJson(flameNodes)));
    if (latest.isEmpty()) {
      return json;
    }
    json.add("types", Json.array(types, types.size(), this::tables));
    json.add("classes", classes());
    // The base's frames are compared as if it had run as many operations.
    double baseFactor = operations.map(each -> (double) each.after() / each.before()).orElse(1.0);
    json.add("flame", flame(latest, base, types, flameNodes, baseFactor));
    recordings.series().stream()
        .max(Comparator.comparingInt(List::size))
        .filter(series -> series.size() > 1 && types.contains(INUSE_SPACE))
        .ifPresent(series -> json.add("growth", growth(series)));
    return json;
  }

  static JsonObject facts(Profile profile) {
    JsonObject json = new JsonObject();
    json.addProperty("time", profile.time().toEpochMilli());
    json.addProperty("duration", profile.duration().toMillis());
    json.addProperty("rate", profile.rate());
    FACTS.forEach(key -> profile.comment(key).ifPresent(value -> json.addProperty(key, value)));
    return json;
  }

  private JsonObject leaks() {
    Leaks leaks = Leaks.of(all);
    JsonObject json = new JsonObject();
    json.add("suspects", Json.array(leaks.suspects(), SUSPECTS, ReportData::suspect));
    json.addProperty("count", leaks.suspects().size());
    json.add("notes", Json.strings(leaks.notes()));
    leaks.acquittal().ifPresent(sentence -> json.addProperty("acquittal", sentence));
    return json;
  }

  /** The page shows the outlines, where {@code --json} has the whole stack and path. */
  private static JsonObject suspect(Suspect suspect) {
    JsonObject json = Json.of(suspect);
    json.add(
        "stack",
        Json.strings(
            Stream.concat(
                    Stream.of(suspect.site()),
                    suspect.callers().stream().map(Suspect.Caller::toString))
                .toList()));
    suspect.callees().ifPresent(callees -> json.addProperty("callees", callees));
    suspect.holder().ifPresent(holder -> json.add("path", Json.strings(holder.outline())));
    json.add("sites", Json.array(suspect.sites(), SUSPECT_SITES, Json::of));
    return json;
  }

  private JsonObject tables(SampleType type) {
    Top sites = Top.of(latest, type, Grouping.APP);
    JsonObject json = Json.estimate(type.id(), sites.total());
    json.addProperty("bytes", type.countsBytes());
    json.add("sites", ranking(sites));
    json.addProperty("siteCount", sites.entries().size());
    if (type == SampleType.REACHABLE_SPACE && latest.stream().anyMatch(Holders::hasPaths)) {
      json.add("holders", ranking(Top.of(latest, type, Grouping.HOLDER)));
    }
    if (!base.isEmpty()) {
      Diff diff = Diff.of(base, latest, type, Grouping.APP);
      addChanges(diff, json);
      json.addProperty("tooFewSamples", diff.hasTooFewSamples());
    }
    return json;
  }

  static void addChanges(Diff diff, JsonObject json) {
    json.add("change", Json.of(diff.total(), diff));
    json.add("changes", Json.array(diff.entries(), TABLE_ROWS, entry -> Json.of(entry, diff)));
  }

  static JsonArray ranking(Top top) {
    return Json.array(top.entries(), TABLE_ROWS, entry -> Json.of(entry, top));
  }

  private JsonArray classes() {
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

  /** Each node is {@code [parent, name, values...]}; only the names in use are sent. */
  static JsonObject flame(
      List<Profile> latest,
      List<Profile> base,
      List<SampleType> types,
      int maxNodes,
      double baseFactor) {
    Stacks stacks = new Stacks();
    List<Stacks.Stack> now = latest.stream().flatMap(p -> stacks.of(p).stream()).toList();
    List<Stacks.Stack> before = base.stream().flatMap(p -> stacks.of(p).stream()).toList();
    Map<String, Integer> names = new LinkedHashMap<>();
    JsonObject json = new JsonObject();
    for (boolean inverted : List.of(false, true)) {
      JsonArray nodes = new JsonArray();
      for (FlameTree.Node node : FlameTree.of(now, before, types, inverted, maxNodes)) {
        String name = node.parent() < 0 ? "all" : stacks.names().get(node.name());
        JsonArray fields = new JsonArray();
        fields.add(node.parent());
        fields.add(names.computeIfAbsent(name, unused -> names.size()));
        node.values().forEach(fields::add);
        nodes.add(fields);
      }
      json.add(inverted ? "inverted" : "upright", nodes);
    }
    json.add("names", Json.strings(List.copyOf(names.keySet())));
    json.addProperty("baseFactor", baseFactor);
    json.add("jdk", Json.strings(Names.PLATFORM));
    return json;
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
    JsonObject json = facts(profile);
    json.addProperty("total", profile.total(INUSE_SPACE));
    json.add("values", Json.numbers(values));
    return json;
  }
}
