// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes a profile. The field numbers are those of pprof's profile.proto. */
final class ProfileDecoder {
  private final Message profile;
  private final List<String> strings;
  private final Fields comments;
  private final List<SampleType> types;
  private final Map<Long, Message> functions = new HashMap<>();
  private final Map<Long, Frame> frames = new HashMap<>();

  ProfileDecoder(Message profile) {
    this.profile = profile;
    this.strings = profile.byteStrings(6).stream().map(ProfileDecoder::strictUtf8).toList();
    this.comments = new Fields(profile.numbers(13).stream().map(this::string).toList());
    this.types = SampleType.of(comments.text("event"));
  }

  Profile decode() {
    checkHeader();
    for (Message function : profile.messages(5)) {
      define(functions, function.number(1), function);
    }
    for (Message location : profile.messages(4)) {
      define(frames, location.number(1), frame(location));
    }
    return new Profile(
        new Rows(profile.messages(2).stream().map(this::row).toList()),
        comments,
        profile.number(12),
        profile.number(9),
        profile.number(10));
  }

  private void checkHeader() {
    Check.equal("", strings.getFirst(), "string 0");
    Check.equal(
        types.stream().map(type -> type.pprofName() + "/" + type.unit()).toList(),
        valueTypes(1),
        "sample types");
    Check.equal(List.of("space/bytes"), valueTypes(11), "period type");
    Check.equal("inuse_space", string(profile.number(14)), "default sample type");
  }

  private List<String> valueTypes(int field) {
    return profile.messages(field).stream()
        .map(type -> string(type.number(1)) + "/" + string(type.number(2)))
        .toList();
  }

  private Frame frame(Message location) {
    List<Message> lines = location.messages(4);
    Check.equal(1, lines.size(), "lines of a location");
    Message line = lines.getFirst();
    Message function = Check.present(functions, line.number(1));
    return new Frame(
        string(function.number(2)),
        string(function.number(3)),
        string(function.number(4)),
        line.number(2),
        location.number(3));
  }

  private Row row(Message sample) {
    List<Frame> stack = sample.numbers(1).stream().map(id -> Check.present(frames, id)).toList();
    Check.that(!stack.isEmpty(), "a row has no frame");
    Map<String, String> labels = new HashMap<>();
    Map<String, Row.Quantity> quantities = new HashMap<>();
    for (Message label : sample.messages(3)) {
      String key = string(label.number(1));
      if (label.number(4) == 0) {
        labels.put(key, string(label.number(2)));
      } else {
        quantities.put(key, new Row.Quantity(label.number(3), string(label.number(4))));
      }
    }
    return new Row(stack, values(sample.numbers(2)), labels, quantities);
  }

  private Map<SampleType, Long> values(List<Long> numbers) {
    Check.equal(types.size(), numbers.size(), "values of a row");
    Map<SampleType, Long> values = new EnumMap<>(SampleType.class);
    for (int i = 0; i < types.size(); i++) {
      Check.atLeast(0, numbers.get(i), types.get(i).name());
      values.put(types.get(i), numbers.get(i));
    }
    Check.atMost(
        values.get(SampleType.INUSE_SPACE),
        values.getOrDefault(SampleType.REACHABLE_SPACE, 0L),
        "reachable part of a row's inuse_space");
    return values;
  }

  private String string(long index) {
    return strings.get(Math.toIntExact(index));
  }

  private static <T> void define(Map<Long, T> table, long id, T entry) {
    if (id == 0 || table.put(id, entry) != null) {
      throw new AssertionError("id " + id + " is zero or defined twice");
    }
  }

  private static String strictUtf8(ByteBuffer bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new AssertionError("a string of the profile is not UTF-8", e);
    }
  }
}
