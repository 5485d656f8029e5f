// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.heapsampler.api.Event;

/** The results as JSON, the same for {@code --json} and within the report. */
public final class Json {
  private static final int GROWTH_SITES = 10;

  private Json() {}

  /** Returns one entry of a ranking. */
  public static JsonObject of(Top.Entry entry, Top top) {
    JsonObject json = estimate(entry.name(), entry.estimate());
    long total = top.total().value();
    json.addProperty("share", total == 0 ? 0 : (double) entry.estimate().value() / total);
    json.addProperty("detail", entry.detail());
    return json;
  }

  /** Returns one class. */
  public static JsonObject of(ClassSummary summary) {
    JsonObject json = estimate(summary.name(), summary.estimate());
    json.addProperty("alloc_objects", summary.allocatedObjects());
    json.addProperty("alloc_space", summary.allocatedBytes());
    json.addProperty("inuse_objects", summary.liveObjects());
    json.addProperty("inuse_space", summary.liveBytes());
    summary
        .ages()
        .ifPresent(
            ages -> {
              json.addProperty("youngest_millis", ages.youngest());
              json.addProperty("median_age_millis", ages.median());
              json.addProperty("oldest_millis", ages.oldest());
            });
    return json;
  }

  /** Returns one class of a census, which knows no allocations and no ages. */
  public static JsonObject ofCounted(ClassSummary summary) {
    JsonObject json = estimate(summary.name(), summary.estimate());
    json.addProperty("inuse_objects", summary.liveObjects());
    json.addProperty("inuse_space", summary.liveBytes());
    return json;
  }

  /** Returns one holder, and those beneath it. */
  public static JsonObject of(HolderTree.Node node, HolderTree tree) {
    JsonObject json = counted(node.name(), node.amount());
    json.addProperty("share", (double) node.amount().bytes() / Math.max(tree.total().bytes(), 1));
    if (node.threads() > 0) {
      json.addProperty("threads", node.threads());
    }
    if (node.classLoaders() > 0) {
      json.addProperty("class_loaders", node.classLoaders());
    }
    json.add("route", strings(node.route()));
    json.add(
        "classes",
        array(node.classes(), Integer.MAX_VALUE, part -> counted(part.name(), part.amount())));
    json.add("children", array(node.children(), Integer.MAX_VALUE, child -> of(child, tree)));
    return json;
  }

  private static JsonObject counted(String name, Amount amount) {
    JsonObject json = named(name, amount.bytes(), 0);
    json.addProperty("inuse_objects", amount.objects());
    json.addProperty("native_space", amount.nativeBytes());
    return json;
  }

  /** Returns one change; that of a benchmark has its values per operation. */
  public static JsonObject of(Diff.Entry entry, Diff diff) {
    LongFunction<Number> shown =
        value -> diff.operations().<Number>map(counts -> counts.each(value)).orElse(value);
    JsonObject json = named(entry.name(), shown.apply(entry.change()), shown.apply(entry.margin()));
    json.addProperty("before", shown.apply(entry.before()));
    json.addProperty("after", shown.apply(entry.after()));
    json.addProperty("significant", entry.significant());
    diff.operations().ifPresent(counts -> json.addProperty("benchmark", counts.benchmark()));
    return json;
  }

  /** Returns one leak suspect. */
  public static JsonObject of(Suspect suspect) {
    JsonObject json = estimate(suspect.site(), suspect.reachable());
    json.addProperty("confidence", suspect.confidence().toString());
    json.add("sites", array(suspect.sites(), Integer.MAX_VALUE, Json::of));
    json.add("classes", strings(suspect.classes()));
    if (suspect.isNative()) {
      json.addProperty("event", Event.NATIVE.id());
      json.addProperty("source", suspect.sources().get(0));
      json.add("sources", strings(suspect.sources()));
      json.add("advice", strings(suspect.advice()));
    }
    json.add("evidence", strings(suspect.evidence()));
    json.addProperty("ages", suspect.ages());
    json.add("births", numbers(suspect.births()));
    json.add("stack", strings(suspect.stack()));
    suspect
        .holder()
        .ifPresent(
            holder -> {
              json.addProperty("holder", holder.field());
              json.add("path", strings(holder.path()));
            });
    suspect.pid().ifPresent(pid -> json.addProperty("pid", pid));
    return json;
  }

  /** Returns one leak suspect, with the account of its JVM's resident memory if there is one. */
  public static JsonObject of(Suspect suspect, Leaks leaks) {
    JsonObject json = of(suspect);
    leaks.growth().stream()
        .filter(growth -> growth.pid().equals(suspect.pid()))
        .findFirst()
        .ifPresent(growth -> json.add("resident_growth", of(growth)));
    return json;
  }

  /** Returns the account of one process's resident memory. */
  public static JsonObject of(ResidentGrowth growth) {
    JsonObject json = new JsonObject();
    json.addProperty("millis", growth.millis());
    json.addProperty("before", growth.before());
    json.addProperty("after", growth.after());
    json.addProperty("heap", growth.heap());
    json.addProperty("native", growth.nativeLines());
    json.addProperty("code", growth.code());
    json.addProperty("unexplained", growth.unexplained());
    json.addProperty("unfreed", growth.unfreed().value());
    json.add("sites", array(growth.sites(), GROWTH_SITES, Json::of));
    return json;
  }

  static JsonObject of(Suspect.Site site) {
    JsonObject json = new JsonObject();
    json.addProperty("name", site.name());
    json.addProperty("value", site.bytes());
    return json;
  }

  /** Returns an array of the first {@code limit} items. */
  public static <T> JsonArray array(List<T> items, int limit, Function<T, JsonObject> toJson) {
    JsonArray array = new JsonArray();
    items.stream().limit(limit).map(toJson).forEach(array::add);
    return array;
  }

  static JsonObject estimate(String name, Estimate estimate) {
    return named(name, estimate.value(), estimate.margin());
  }

  static JsonArray strings(List<?> items) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(item.toString()));
    return array;
  }

  static JsonArray numbers(List<Long> numbers) {
    JsonArray array = new JsonArray();
    numbers.forEach(array::add);
    return array;
  }

  private static JsonObject named(String name, Number value, Number margin) {
    JsonObject json = new JsonObject();
    json.addProperty("name", name);
    json.addProperty("value", value);
    json.addProperty("margin", margin);
    return json;
  }
}
