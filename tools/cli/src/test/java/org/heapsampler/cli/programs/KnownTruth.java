// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;

/**
 * Allocates a known number of arrays, with every allocation sampled, from a class and a method and
 * a thread with awkward names. Usage: FILE.
 */
public final class KnownTruth {
  public static final String CLASS = "Клиент漢字🙂";
  public static final String METHOD = "שלום_ñ_🚀";
  public static final String THREAD = "работник 🧵 \"1\" -> \u001b[2J";
  public static final String HOSTILE_CLASS = "<img src=x onerror=alert(1)><!--<script>'\"&amp%s";
  public static final int ARRAY_BYTES = 1024;
  public static final int KEPT = 300;
  public static final int DROPPED_LATER = 200;
  public static final int GARBAGE = 500;
  public static final int RECENT = 50;

  private static final List<Object> kept = new ArrayList<>();
  static volatile Object sink;

  private KnownTruth() {}

  /** Copied under other names, since no compiler takes an emoji for a name. */
  public static final class Template implements Supplier<Object> {
    public Template() {}

    @Override
    public Object get() {
      return placeholder();
    }

    private static Object placeholder() {
      return new byte[ARRAY_BYTES - 16];
    }
  }

  private static Supplier<?> renamedTemplate(String className) throws Exception {
    String code;
    try (InputStream in = KnownTruth.class.getResourceAsStream("KnownTruth$Template.class")) {
      code = new String(in.readAllBytes(), ISO_8859_1);
    }
    code =
        code.replace(constant(Template.class.getName().replace('.', '/')), constant(className))
            .replace(constant("placeholder"), constant(METHOD));
    Class<?> type = new OneClassLoader().define(code.getBytes(ISO_8859_1));
    return (Supplier<?>) type.getConstructor().newInstance();
  }

  /** Returns a string as a class file's constant pool has it. */
  private static String constant(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new DataOutputStream(bytes).writeUTF(text);
    return bytes.toString(ISO_8859_1);
  }

  private static void keep(Supplier<?> allocator, int count, List<Object> holder) {
    for (int i = 0; i < count; i++) {
      holder.add(allocator.get());
    }
  }

  public static void main(String[] args) throws Exception {
    Thread.currentThread().setName(THREAD);
    Supplier<?> allocator = renamedTemplate(CLASS);
    Supplier<?> hostile = renamedTemplate(HOSTILE_CLASS);
    HeapSampler sampler = HeapSampler.inThisJvm();
    try (Recording warmUp = sampler.start(RecordingOptions.defaults())) {
      warmUp.stop();
    }
    Recording recording = sampler.start(RecordingOptions.defaults().rate(0).threads(true));

    keep(allocator, KEPT, kept);
    keep(hostile, KEPT / 2, kept);
    kept.add(allocator.getClass().getConstructor().newInstance());
    List<Object> temporary = new ArrayList<>();
    keep(allocator, DROPPED_LATER, temporary);
    for (int i = 0; i < GARBAGE; i++) {
      sink = allocator.get();
    }
    sink = null;
    System.gc();
    temporary.clear();
    System.gc();
    keep(allocator, RECENT, kept);
    recording.stop();
    Thread.sleep(50); // Ages are known to a few milliseconds, and none may be 0.
    DumpOptions options =
        DumpOptions.defaults().gc(false).paths(true).pathsLimit(Duration.ofHours(1));
    Files.write(Path.of(args[0]), recording.dump(options));
  }
}
