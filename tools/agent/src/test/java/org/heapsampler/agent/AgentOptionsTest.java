// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentOptionsTest {
  @TempDir Path folder;

  @Test
  void theDefaultIsToRecordAndListenOnLoopback() {
    AgentOptions options = AgentOptions.parse("");
    assertThat(options.address()).hasToString("/127.0.0.1:6060");
    assertThat(options.start()).isTrue();
    assertThat(options.recordsNative()).isFalse();
  }

  @Test
  void caseAndSpacesDoNotMatter() {
    AgentOptions options = AgentOptions.parse(" Port = 7000, START=False ,rate= 1M,host=::1,");
    assertThat(options.authority(options.address().getPort())).isEqualTo("[::1]:7000");
    assertThat(options.start()).isFalse();
    assertThat(options.recording()).hasToString("rate=1M");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "port=http              | port=http",
        "port=65536             | port=65536",
        "port=-1                | port=-1",
        "port                   | port needs a value",
        "port=1,PORT=2          | port is given twice",
        "start=yes              | start=yes",
        "native=1               | native=1",
        "file=x                 | Unknown option \"file\"",
        "host=0.0.0.0           | tokenfile= is required",
        "token=s3cret           | Unknown option \"token\"",
        "tokenfile=s3cret       | tokenfile cannot be used"
      })
  void aWrongOptionIsNamedAndASecretIsNot(String text, String cause) {
    assertThatThrownBy(() -> AgentOptions.parse(text))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n", "s3cret\nmore", "s3cret more"})
  void aFileThatIsNotOneTokenIsRefused(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), content);
    assertThatThrownBy(() -> AgentOptions.parse("tokenfile=" + file))
        .hasMessageContaining("one line")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aTokenSavedAsUtf16IsRefusedByName() throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "s3cret", StandardCharsets.UTF_16);
    assertThatThrownBy(() -> AgentOptions.parse("tokenfile=" + file)).hasMessageContaining("UTF-8");
  }

  @Test
  void anOpenHostAnswersToAnyAddressButNoForeignName() throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "s3cret\n");
    Guard guard = new Guard(AgentOptions.parse("host=0.0.0.0,tokenfile=" + file));
    Headers headers = new Headers();
    headers.set("Host", "192.0.2.1:6060");
    assertThatThrownBy(() -> guard.check(headers)).hasMessageContaining("Bearer");
    headers.set("Authorization", "Bearer s3cret");
    guard.check(headers);
    headers.set("Host", "foreign.test:6060");
    assertThatThrownBy(() -> guard.check(headers)).hasMessageContaining("allowhost=");
  }
}
