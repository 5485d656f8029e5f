// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.heapsampler.api.SampleType.INUSE_SPACE;
import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.io.IOException;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HoldersTest {
  private static final String LIST = "java.util.ArrayList.elementData -> java.lang.Object[]";

  private static Top holders(ProfileSketch sketch) throws IOException {
    return Top.of(sketch.build(), REACHABLE_SPACE, Grouping.HOLDER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a.Bus.listeners -> LIST -> a.Listener.buffer;                100; a.Bus.listeners
          a.App.ONE -> a.App.bus -> a.Bus.listeners -> LIST;           100; a.Bus.listeners
          a.Beans.all -> LIST -> a.Cache.entries -> LIST;              100; a.Cache.entries
          a.Beans.all -> LIST -> a.Log.data;                             1; a.Log.data
          a.Bus.all -> LIST -> a.User.home -> a.Address.street;        100; a.Bus.all
          a.App.undo -> a.Edit.next -> a.Edit.text;                    100; a.App.undo
          a.App.cache -> com.google.common.cache.LocalCache.segments;  100; a.App.cache
          a.App.cache -> LIST -> [soft reference];                     100; a.App.cache [soft reference]
          java.io.DeleteOnExitHook.files -> java.util.HashSet.map;     100; java.io.DeleteOnExitHook.files
          [thread "a -> b" in a.App.main] -> LIST;                     100; [thread "a -> b" in a.App.main]
          [thread "a"] -> LIST -> [thread-local a.Ctx.ALL] -> LIST;    100; a.Ctx.ALL
          [not found: time limit];                                     100; [not found: time limit]
          """)
  void namesTheFieldThatAPersonWouldFix(String path, int objects, String holder)
      throws IOException {
    Top top =
        holders(new ProfileSketch("1", 0).held(path.replace("LIST", LIST), "byte[]", objects));

    assertThat(top.entries()).map(Top.Entry::name).containsExactly(holder);
  }

  @Test
  void blamesTheOuterCollectionWhenTheInnerOneHasManyOwners() throws IOException {
    String sessions = "a.Server.sessions -> " + LIST;
    Top top =
        holders(
            new ProfileSketch("1", 0)
                .held(sessions, "a.Session", 100)
                .held(sessions + " -> a.Session.buffers -> " + LIST, "byte[]", 100));

    assertThat(top.entries()).map(Top.Entry::name).containsExactly("a.Server.sessions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a.Host.plugins -> LIST -> [class] -> a.Plugin.tables -> LIST;   1 1 30 30 30 30 900;  a.Host.plugins
          a.Host.plugins -> LIST -> [class] -> a.Plugin.tables -> LIST;   1 1 30 30 1 1 900;    a.Plugin.tables
          a.App.meters -> io.micrometer.R.map -> LIST -> io.micrometer.T.max; 1 1 1 900 900;    a.App.meters
          a.Beans.all -> LIST -> io.micrometer.R.map -> LIST;             1 1 200 1 1 900;      io.micrometer.R.map
          a.App.undo -> a.Edit.older -> a.Edit.lines -> LIST;             1 500 500 500 900;    a.App.undo
          a.App.pool -> LIST -> java.lang.Thread.threadLocals -> LIST;    1 1 200 200 200 900;  java.lang.Thread.threadLocals
          """)
  void countsShowWhereTheObjectsMultiply(String path, String counts, String holder)
      throws IOException {
    Top top =
        holders(
            new ProfileSketch("1", 0)
                .held(path.replace("LIST", LIST), "byte[]", 100)
                .counted(counts));

    assertThat(top.entries()).map(Top.Entry::name).containsExactly(holder);
  }

  @Test
  void manyThreadsOfAKindAreOneHolder() throws IOException {
    ProfileSketch sketch = new ProfileSketch("1", 0);
    for (int i = 0; i < 20; i++) {
      sketch.held("[thread \"client-" + i + "\" in a.V2.run]", "byte[]", 1).counted("3");
    }

    assertThat(holders(sketch).entries())
        .map(Top.Entry::name)
        .containsExactly("[thread \"client-*\" in a.V2.run]");
  }

  @Test
  void profileWithoutTheLabelGetsTheRemedy() throws IOException {
    List<Profile> plain = new ProfileSketch("1", 0).site(1, 1).build();

    assertThatThrownBy(() -> Top.of(plain, INUSE_SPACE, Grouping.HOLDER))
        .hasMessageContaining("--paths");
    assertThatThrownBy(() -> Top.of(plain, INUSE_SPACE, Grouping.THREAD))
        .hasMessageContaining("--threads");
  }
}
