// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.List;
import org.heapsampler.pprof.Header;
import org.heapsampler.pprof.Message;
import org.heapsampler.profile.Schema;

/** What the rows of one decoded profile share. It turns the codec's data into that of the API. */
final class RowContext {
  final Schema schema;
  final List<Frame> frames;
  final long rate;
  final boolean isCensus;

  /** For each {@link SampleType}, its place in the schema or -1. */
  private final int[] columns;

  RowContext(Message message) {
    schema = message.header().schema();
    rate = message.header().period();
    isCensus = Event.CENSUS.isStatedIn(message.header().comments());
    columns = SampleType.columnsIn(schema);
    frames =
        List.copyOf(
            message.frames().stream()
                .map(
                    at -> new Frame(at.name(), at.systemName(), at.file(), at.line(), at.address()))
                .toList());
  }

  static Profile profileOf(Message message) {
    return new RowContext(message).profileWithRowsOf(message);
  }

  /** Takes the message that this context was made from. */
  Profile profileWithRowsOf(Message message) {
    Header header = message.header();
    return new Profile(
        schema,
        frames,
        message.samples().stream().map(sample -> new Row(this, sample)).toList(),
        rate,
        header.time(),
        header.duration(),
        header.comments(),
        message.earlier().stream().map(RowContext::profileOf).toList());
  }

  /** Returns -1 if the profile lacks the type. */
  int columnOf(SampleType type) {
    return columns[type.index()];
  }
}
