// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;

/** All that the report's script shows. Its size is bounded, whatever the size of the profiles. */
final class ReportData {
  static final int TABLE_ROWS = 300;
  private static final int SUSPECTS = 30;
  private static final int SUSPECT_SITES = 4;
  static final int CHART_SITES = 6;
  private static final List<String> FACTS =
      List.of("pid", "collector", "heap_used", "heap_max", "heap_resident", "resident_size");

  private final List<Profile> all;
  private final Optional<SampleData> heap;
  private final Optional<SampleData> outside;
  private final Optional<CensusData> censuses;
  private final List<String> notes = new ArrayList<>();

  /** A profile is compared only with a base of its own kind. */
  ReportData(List<Profile> profiles, List<Profile> base) {
    this.all = Recordings.of(profiles).profiles();
    if (!base.isEmpty() && Collections.disjoint(kindsOf(all), kindsOf(base))) {
      throw new MissingDataException(
          Stream.concat(all.stream(), base.stream()).anyMatch(Profile::isNative)
              ? Diff.NATIVE_ONLY
              : CensusDiff.TWO_KINDS);
    }
    this.heap = dataOf(Event.HEAP, base, SampleData::new);
    this.outside = dataOf(Event.NATIVE, base, SampleData::new);
    this.censuses = dataOf(Event.CENSUS, base, CensusData::new);
    notes.addAll(notesOnSums(all));
    notesOnSums(base).forEach(note -> notes.add("Base: " + note));
    heap.ifPresent(data -> notes.addAll(data.notes()));
    notes.addAll(Caveats.of(all));
  }

  private <T> Optional<T> dataOf(
      Event kind, List<Profile> base, BiFunction<List<Profile>, List<Profile>, T> create) {
    List<Profile> profiles = ofKind(kind, all);
    return profiles.isEmpty()
        ? Optional.empty()
        : Optional.of(create.apply(profiles, ofKind(kind, base)));
  }

  private static List<Profile> ofKind(Event kind, List<Profile> profiles) {
    return profiles.stream().filter(profile -> kindOf(profile) == kind).toList();
  }

  /** Native memory is summed apart from the heap. */
  private static List<String> notesOnSums(List<Profile> profiles) {
    return profiles.stream().collect(Collectors.partitioningBy(Profile::isNative)).values().stream()
        .flatMap(kind -> Heaps.notes(kind).stream())
        .toList();
  }

  private static List<Event> kindsOf(List<Profile> profiles) {
    return profiles.stream().map(ReportData::kindOf).distinct().toList();
  }

  static Event kindOf(Profile profile) {
    return profile.event().orElse(Event.HEAP);
  }

  /** What is said of the heap stands at the top level, and each other kind under its name. */
  JsonObject toJson(String title, int flameNodes) {
    JsonObject json = heap.map(data -> data.toJson(flameNodes)).orElseGet(JsonObject::new);
    json.addProperty("title", title);
    json.add("caveats", Json.strings(notes));
    json.add("leaks", leaks());
    outside.ifPresent(data -> json.add("native", data.toJson(flameNodes)));
    censuses.ifPresent(data -> json.add("census", data.toJson(flameNodes)));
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
    json.add("growth", Json.array(leaks.growth(), SUSPECTS, ReportData::account));
    json.add("notes", Json.strings(leaks.notes()));
    leaks.acquittal().ifPresent(sentence -> json.addProperty("acquittal", sentence));
    return json;
  }

  private static JsonObject account(ResidentGrowth growth) {
    JsonObject json = new JsonObject();
    growth.pid().ifPresent(pid -> json.addProperty("pid", pid));
    json.addProperty("headline", growth.headline());
    json.add("parts", Json.array(growth.parts(), TABLE_ROWS, ReportData::part));
    return json;
  }

  private static JsonObject part(ResidentGrowth.Part part) {
    JsonObject json = new JsonObject();
    json.addProperty("name", part.name());
    json.addProperty("value", part.bytes());
    json.addProperty("is_line", part.isLine());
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

  static void addChanges(Diff diff, JsonObject json) {
    json.add("change", Json.of(diff.total(), diff));
    json.add("changes", Json.array(diff.entries(), TABLE_ROWS, entry -> Json.of(entry, diff)));
  }

  static JsonArray ranking(Top top) {
    return Json.array(top.entries(), TABLE_ROWS, entry -> Json.of(entry, top));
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
}
