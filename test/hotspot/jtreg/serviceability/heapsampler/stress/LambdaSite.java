// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import heapsampler.Loader;
import heapsampler.jvmti.Jni;
import heapsampler.jvmti.Marker;
import java.util.function.Supplier;

/** A class with a lambda, of which each {@link #copy} has a loader of its own. */
public final class LambdaSite implements Runnable {
  static Runnable copy() {
    return (Runnable) Jni.allocObject(Loader.copyOf(LambdaSite.class));
  }

  @Override
  public void run() {
    Supplier<Object> supplier = () -> new Marker[] {new Marker()};
    Marker.sink = supplier.get();
  }
}
