// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

import org.heapsampler.jmh.HeapSamplerProfiler;
import org.jspecify.annotations.NullMarked;
import org.openjdk.jmh.profile.ProfilerException;

/**
 * Makes {@code -prof heapsampler} work. JMH knows a profiler that is not its own by the full name
 * of its class alone, so this class has that name and no package.
 */
@NullMarked
@SuppressWarnings("DefaultPackage")
public final class heapsampler extends HeapSamplerProfiler {
  /**
   * Called when JMH lists the profilers that it finds.
   *
   * @throws ProfilerException never, since the default options are right
   */
  public heapsampler() throws ProfilerException {
    this("");
  }

  /**
   * Called by JMH.
   *
   * @param options what follows {@code heapsampler:}
   * @throws ProfilerException if an option is wrong
   */
  public heapsampler(String options) throws ProfilerException {
    super(options);
  }
}
