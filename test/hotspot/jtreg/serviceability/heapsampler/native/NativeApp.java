// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import static heapsampler.offheap.Blocks.IMPOSSIBLE;
import static heapsampler.offheap.Blocks.SIZE;

import heapsampler.Check;
import heapsampler.Loader;
import heapsampler.offheap.Binding;
import heapsampler.offheap.Blocks;
import heapsampler.offheap.Hazards;
import heapsampler.offheap.Library;
import heapsampler.offheap.OutOfDirectMemoryError;
import heapsampler.offheap.UnsafeMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The program that the tests of native recordings profile from outside. */
public final class NativeApp {
  static final int COUNT = 100;
  static final int BUFFER_SIZE = 1 << 20;

  private static final List<Object> KEPT = new ArrayList<>();

  private NativeApp() {}

  public static void main(String[] args) throws IOException {
    Library library = Library.byJni(Binding.LAZY.copyTo(Path.of("libapp.so").toAbsolutePath()));
    work(library);
    System.out.println("ready");
    switch (args[0]) {
      case "return" -> {
        dropBuffer();
        allocateThroughTheExit();
      }
      case "serve" -> serve(library);
      case "buffers" -> exhaustTwice(NativeApp::leakBuffers);
      case "unsafe" -> exhaustTwice(() -> UnsafeMemory.allocate(IMPOSSIBLE));
      case "classes" -> exhaust(NativeApp::leakClasses);
      case "heap" -> exhaust(NativeApp::fillHeap);
      case "netty" -> {
        exhaust(NativeApp::throwOwnError);
        exhaust(NativeApp::throwAsNettyDoes);
        exhaust(NativeApp::fillHeap);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void work(Library library) {
    KEPT.add(Blocks.keep(library.malloc(), COUNT, SIZE));
  }

  private static void dropBuffer() {
    Check.equal(SIZE, ByteBuffer.allocateDirect(SIZE).capacity(), "capacity");
  }

  /** It takes nothing from the heap, so it causes no collection. */
  private static void allocateThroughTheExit() {
    long[] blocks = new long[1000];
    Hazards.freeUnattached(blocks); // loads the library
    Runnable endless =
        () -> {
          while (true) {
            Hazards.fillUnattached(blocks, SIZE, 2);
            Hazards.freeUnattached(blocks);
          }
        };
    Thread.ofPlatform().daemon().start(endless);
  }

  /** Works once for each byte of input, until the input ends. */
  private static void serve(Library library) throws IOException {
    while (System.in.read() >= 0) {
      work(library);
      System.out.println("served");
    }
  }

  private static void leakBuffers() {
    while (true) {
      KEPT.add(ByteBuffer.allocateDirect(BUFFER_SIZE));
    }
  }

  private static void leakClasses() {
    while (true) {
      KEPT.add(Loader.copyOf(NativeApp.class));
    }
  }

  private static void fillHeap() {
    KEPT.add(new byte[1 << 30]);
  }

  private static void throwAsNettyDoes() {
    throw new OutOfDirectMemoryError(BUFFER_SIZE);
  }

  private static void throwOwnError() {
    throw new OutOfMemoryError("Required length exceeds implementation limit");
  }

  private static void exhaust(Runnable work) {
    try {
      work.run();
    } catch (OutOfMemoryError expected) {
      return;
    }
    throw new AssertionError("the memory sufficed");
  }

  private static void exhaustTwice(Runnable work) {
    exhaust(work);
    exhaust(NativeApp::failAgain);
  }

  private static void failAgain() {
    UnsafeMemory.allocate(IMPOSSIBLE / 2);
  }
}
