// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import java.io.IOException;
import java.util.List;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplicationTest {
  private static String siteOf(List<Profile> profiles) {
    return Top.of(profiles, INUSE_SPACE, Grouping.APP).entries().get(0).name();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          main_class: com.acme.Main;      x.lib.L.m com.acme.cart.C.m com.acme.Main.run;   com.acme.cart.C.m
          main_class: Main;               x.lib.L.m Main$Job.m;                            Main$Job.m
          main_class: io.github.me.Main;  io.github.you.L.m io.github.me.a.C.m;            io.github.me.a.C.m
          main_class: com.acme.Main;      com.acme.shaded.x.L.m com.acme.C.m;              com.acme.C.m
          main_class: com.acme.Main;      com.acme.C$$SpringCGLIB$$0.m com.acme.D.m;       com.acme.D.m
          main_class: com.acme.Main;      java.util.A.m x.lib.L.m x.lib.M.m;               x.lib.L.m
          main_class: com.acme.Main;      [folded] java.util.A.m java.util.B.m;            java.util.A.m
          folder_package: com.acme.cart;  x.lib.L.m com.acme.stock.S.m;                    com.acme.stock.S.m
          folder_package: org.springframework.samples.pets; org.springframework.web.W.m org.springframework.samples.pets.P.m; org.springframework.samples.pets.P.m
          main_class: org.openjdk.jmh.runner.ForkedMain; com.google.common.L.m x.bench.B.m; x.bench.B.m
          jvm: of release 0.1.0;          io.micrometer.core.R.m com.acme.C.m;             com.acme.C.m
          """)
  void findsTheUsersLine(String comment, String stack, String site) throws IOException {
    assertThat(
            siteOf(
                new ProfileSketch("1", 0)
                    .comment(comment)
                    .site(1, 1)
                    .stack(stack.split(" ", -1))
                    .build()))
        .isEqualTo(site);
  }

  @Test
  void givenPrefixesOverrideAllElse() throws IOException {
    List<Profile> profiles =
        new ProfileSketch("1", 0)
            .comment("main_class: a.Main")
            .site(1, 1)
            .stack("a.C.m", "org.h2.Db.m")
            .build();

    assertThat(siteOf(Application.given(List.of("org.h2"), profiles))).isEqualTo("org.h2.Db.m");
    assertThatThrownBy(() -> Application.given(List.of("ORG.H2"), profiles))
        .hasMessageContainingAll("ORG.H2", "letter case");
  }
}
