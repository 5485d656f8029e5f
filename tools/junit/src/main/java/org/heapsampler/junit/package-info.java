// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

/**
 * Exact assertions on what a block of code allocates and leaves alive.
 *
 * <pre><code>
 * &#64;ExtendWith(HeapSamplerExtension.class)
 * class CacheTest {
 *   &#64;Test
 *   void aHitAllocatesNothing(HeapProbe heap) {
 *     assertThat(heap.afterWarmUp(1).allocatedBy(() -&gt; cache.get("key"))).isEmpty();
 *   }
 * }
 * </code></pre>
 */
@NullMarked
package org.heapsampler.junit;

import org.jspecify.annotations.NullMarked;
