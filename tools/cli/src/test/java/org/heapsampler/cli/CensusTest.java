// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.cli.WarehouseSeries.FOLDER;
import static org.heapsampler.cli.WarehouseSeries.PREFIX;
import static org.heapsampler.cli.WarehouseSeries.census;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.heapsampler.cli.programs.Warehouse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read censuses, on a heap whose holders are known. */
class CensusTest {
  @TempDir Path folder;

  private static long number(JsonObject entry, String key) {
    return entry.get(key).getAsLong();
  }

  @Test
  void treeLeadsWithTheLargestHolderAndLosesNoByte() throws IOException {
    Result tree = Tool.call("census", census(3), "--json");
    JsonObject orders = tree.json().get(0);

    assertThat(Result.name(orders)).isEqualTo(PREFIX + ".orders");
    JsonObject parcels = orders.getAsJsonArray("children").get(0).getAsJsonObject();
    assertThat(Result.name(parcels)).isEqualTo(PREFIX + "$Order.parcel");
    assertThat(number(parcels, "value"))
        .isEqualTo(4L * Warehouse.ORDERS_PER_STEP * Warehouse.PARCEL);
    assertThat(tree.json().stream().mapToLong(holder -> number(holder, "value")).sum())
        .isEqualTo(Profile.read(census(3)).total(INUSE_SPACE));
    assertThat(number(tree.entry(PREFIX + ".buffers"), "native_space"))
        .isEqualTo(Warehouse.DIRECT_BYTES);
    assertThat(number(tree.entry("$Desk.ledger"), "value")).isEqualTo(100_016);
  }

  @Test
  void threadsAndLoadersOfOneKindAreOneRowWithTheirNumber() {
    assertThat(Tool.call("census", FOLDER).expect(0).out())
        .contains(
            "[thread \"clerk-*\" in " + PREFIX + ".work] (" + Warehouse.CLERKS + " threads)",
            PREFIX + ".plugins (" + Warehouse.PLUGINS + " class loaders)",
            "DIRECT",
            "16,000 byte[]",
            "is garbage",
            "for its first holder")
        .doesNotContain("HashMap.table", "±");
  }

  @Test
  void topGoesByHolderAndItsClassesAddUpToTheFile() throws IOException {
    assertThat(Tool.call("top", FOLDER, "-n", 1).expect(0).out())
        .contains("HOLDER", PREFIX + ".orders")
        .doesNotContain("±");
    for (SampleType type : Profile.read(census(3)).types()) {
      List<JsonObject> classes =
          Tool.call("top", FOLDER, "--by", "class", "--type", type, "--json").json();
      assertThat(classes.stream().mapToLong(each -> number(each, "value")).sum())
          .isEqualTo(Profile.read(census(3)).total(type));
      assertThat(classes).allMatch(each -> number(each, "margin") == 0);
    }
  }

  @Test
  void whatACensusLacksIsRefused() {
    assertThat(Tool.call("top", FOLDER, "--by", "line").expect(1).err()).contains("--by holder");
    assertThat(Tool.call("top", FOLDER, "--type", "alloc_space").expect(1).err())
        .contains("a census has no alloc_space");
    assertThat(Tool.call("diff", census(0), Tool.FORMAT_1).expect(1).err())
        .contains("two of one kind");
    assertThat(Tool.call("census", Tool.FORMAT_1).expect(1).err()).contains("only of heap");
    assertThat(Tool.call("census", "12x").expect(1).err())
        .contains("neither a process id nor a file");
    assertThat(Tool.call("record", 1, "--event", "census", "--rate", "1k").expect(2).err())
        .contains("--rate does not apply");
  }

  @Test
  void diffIsExactAlsoForAFieldThatWasMergedBefore() {
    Result diff = Tool.call("diff", census(0), census(1), "--json");

    assertThat(number(diff.entry("$Desk.notes"), "value"))
        .isEqualTo(Warehouse.NOTES_PER_STEP * 1024L);
    assertThat(diff.json())
        .map(Result::name)
        .doesNotContain(PREFIX + ".beans", PREFIX + ".plugins");
    Result objects = Tool.call("diff", census(0), census(3), "--type", "inuse_objects", "--json");
    // Each order has a parcel, a key and a node of the map.
    assertThat(number(objects.entry(".orders"), "value"))
        .isEqualTo(3L * Warehouse.ORDERS_PER_STEP * 4);
    assertThat(Tool.call("diff", census(1), census(1)).expect(0).out())
        .contains("No holder changed");
    Tool.call("diff", census(0), census(3), "--fail-above", "1m").expect(1);
  }

  @Test
  void seriesConvictsWhatKeepsGrowingAndClearsAFullCacheAndABatch() {
    assertThat(Tool.call("leaks", FOLDER, "--json").json())
        .map(
            suspect ->
                suspect.get("confidence").getAsString() + " " + suspect.get("holder").getAsString())
        .containsExactly(
            "likely " + PREFIX + ".orders", "soft " + PREFIX + ".previews [soft reference]");
  }

  @Test
  void oneOrTwoCensusesSayWhatTheyCannotTell() {
    assertThat(Tool.call("leaks", census(3)).expect(0).out())
        .contains("Cannot tell", PREFIX + ".orders");
    assertThat(Tool.call("leaks", census(3), census(2)).expect(0).out())
        .contains("1. Possible leak", PREFIX + ".orders", "Two censuses cannot tell")
        .doesNotContain("Likely", ".cache");
  }

  @Test
  void eventPicksAKindFromAMixedFolder() throws IOException {
    Files.copy(census(3), folder.resolve("census.pb.gz"));
    Files.copy(Tool.FORMAT_1, folder.resolve("heap.pb.gz"));

    assertThat(Tool.call("top", folder)).isEqualTo(Tool.call("top", Tool.FORMAT_1));
    assertThat(Tool.call("top", folder, "--event", "census"))
        .isEqualTo(Tool.call("top", census(3)));
    assertThat(Tool.call("diff", census(0), folder))
        .isEqualTo(Tool.call("diff", census(0), census(3)));
    assertThat(
            Tool.call("convert", folder, "--event", "census", "--to", "collapsed").expect(0).out())
        .contains(PREFIX + ".orders;java.util.HashMap.table;", "$Order.parcel;byte[] ")
        .doesNotContain("byte[];byte[]");
  }
}
