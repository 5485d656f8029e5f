// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A {@link HolderTree} as lines of plain text. Names are as the JVM gave them, unescaped. */
public final class HolderText {
  private final Amount total;
  private final boolean showsDirect;
  private final TextTable table;

  private HolderText(Amount total) {
    this.total = total;
    // Nearly every program has a few small buffers, which are not worth a column.
    this.showsDirect = total.nativeBytes() >= Math.min(1 << 20, total.bytes() / 100 + 1);
    this.table = new TextTable(cells("BYTES", "SHARE", "OBJECTS", "DIRECT", "HOLDER"));
  }

  /** Returns the totals, the first {@code limit} holders with what is beneath, and the notes. */
  public static List<String> lines(HolderTree tree, int limit) {
    HolderText text = new HolderText(tree.total());
    tree.holders().stream().limit(limit).forEach(holder -> text.add(holder, ""));
    if (tree.holders().size() > limit) {
      text.add(
          tree.holders().stream()
              .skip(limit)
              .map(HolderTree.Node::amount)
              .reduce(Amount.NONE, Amount::plus),
          "and " + Units.count(tree.holders().size() - limit) + " more");
    }
    List<String> lines = new ArrayList<>(List.of(totals(tree.total()), ""));
    lines.addAll(text.table.lines());
    lines.add("");
    lines.addAll(tree.notes());
    return lines;
  }

  static String totals(Amount total) {
    return "%s in %s objects is reachable.%s"
        .formatted(
            Units.bytes(total.bytes()),
            Units.count(total.objects()),
            total.nativeBytes() == 0
                ? ""
                : " Direct buffers own " + Units.bytes(total.nativeBytes()) + " outside the heap.");
  }

  /** Returns the node's name, with the number of threads or class loaders that it stands for. */
  static String title(HolderTree.Node node) {
    return node.name()
        + (node.threads() == 0 ? "" : " (" + Units.count(node.threads()) + " threads)")
        + (node.classLoaders() == 0
            ? ""
            : " (" + Units.count(node.classLoaders()) + " class loaders)");
  }

  static String classes(HolderTree.Node node) {
    return node.classes().stream()
        .map(
            part ->
                Units.count(part.amount().objects())
                    + " "
                    + Names.brief(part.name())
                    + " ("
                    + Units.bytes(part.amount().memory())
                    + ")")
        .collect(Collectors.joining(", "));
  }

  static String route(HolderTree.Node node) {
    return Names.brief(String.join(HeapPath.ARROW, node.route()));
  }

  private void add(HolderTree.Node node, String indent) {
    add(node.amount(), indent.isEmpty() ? title(node) : indent + "-> " + title(node));
    if (indent.isEmpty()) {
      table.add(cells("", "", "", "", "  classes: " + classes(node)));
    }
    if (!node.route().isEmpty()) {
      table.add(cells("", "", "", "", "  reached from: " + route(node)));
    }
    node.children().forEach(child -> add(child, indent.isEmpty() ? "  " : indent + "   "));
  }

  private void add(Amount amount, String name) {
    table.add(
        cells(
            Units.bytes(amount.bytes()),
            Units.percent(amount.bytes(), total.bytes()),
            Units.count(amount.objects()),
            amount.nativeBytes() == 0 ? "" : Units.bytes(amount.nativeBytes()),
            name));
  }

  private String[] cells(String bytes, String share, String objects, String direct, String name) {
    return showsDirect
        ? new String[] {bytes, share, objects, direct, name}
        : new String[] {bytes, share, objects, name};
  }
}
