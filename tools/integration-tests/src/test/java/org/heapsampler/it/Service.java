// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.heapsampler.api.Profile;

/** An {@link Application} with the agent, and a client that can send any request to it. */
final class Service implements AutoCloseable {
  final Child application;
  private final int port;

  /** The head is in lower case; the body has one char for each byte. */
  record Answer(int status, String head, String body) {
    byte[] bytes() {
      return body.getBytes(ISO_8859_1);
    }

    Profile profile() throws IOException {
      assertThat(status).as(() -> body).isEqualTo(200);
      return Profile.read(bytes());
    }

    /** Returns what the page says, which is all in its own text. */
    JsonObject pageData() {
      Matcher data = Pattern.compile("application/json\">(.*?)</script>").matcher(body);
      assertThat(data.find()).as(head).isTrue();
      return JsonParser.parseString(data.group(1)).getAsJsonObject();
    }
  }

  Service(String agentOptions, String... jvmOptions) throws IOException {
    Stream<String> agent = Stream.of(agent("port=0," + agentOptions));
    application =
        Child.application(
            Build.JDK, Stream.concat(agent, Stream.of(jvmOptions)).toArray(String[]::new));
    Matcher served = Pattern.compile("serving http://.*:(\\d+)/").matcher(application.output());
    assertThat(served.find()).as(application.output()).isTrue();
    port = Integer.parseInt(served.group(1));
  }

  static String agent(String options) {
    return "-javaagent:" + Build.artifact("agent", ".jar") + "=" + options;
  }

  /** Runs {@code go tool pprof -top} on a URL. */
  static String goTop(Path scratch, String url) throws IOException, InterruptedException {
    ProcessBuilder go = new ProcessBuilder("go", "tool", "pprof", "-top", url);
    go.environment().put("PPROF_TMPDIR", scratch.toString());
    try (Child pprof = new Child(go)) {
      return pprof.finish(0);
    }
  }

  String authority() {
    return "127.0.0.1:" + port;
  }

  Socket connect() throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), port);
  }

  Answer get(String target, String... headers) throws IOException {
    return send("GET", target, "", headers);
  }

  /** Asks with {@code gc=1} until the agent grants it, which on a busy machine it rations. */
  Answer getCollected(String path) throws IOException, InterruptedException {
    return getPaused(path + "?gc=1");
  }

  /** Asks for something that pauses the application, until the agent grants it. */
  Answer getPaused(String target) throws IOException, InterruptedException {
    Answer answer = get(target);
    while (answer.status() == 429 || answer.head().contains(": skipped")) {
      Thread.sleep(500);
      answer = get(target);
    }
    return answer;
  }

  Answer post(String target, String... headers) throws IOException {
    return send("POST", target, "", headers);
  }

  Answer send(String method, String target, String body, String... headers) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(request(method, target, body, headers));
      String answer = new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
      String[] parts = answer.split("\r\n\r\n", 2);
      if (parts.length < 2) {
        throw new IOException("The connection was closed without an answer");
      }
      int status = Integer.parseInt(parts[0].split(" ", 3)[1]);
      return new Answer(status, parts[0].toLowerCase(Locale.ROOT), parts[1]);
    }
  }

  byte[] request(String method, String target, String body, String... headers) {
    StringBuilder request = new StringBuilder(method + " " + target + " HTTP/1.1\r\n");
    if (Stream.of(headers).noneMatch(header -> header.startsWith("Host:"))) {
      request.append("Host: ").append(authority()).append("\r\n");
    }
    Stream.of(headers).forEach(header -> request.append(header).append("\r\n"));
    request.append("Connection: close\r\nContent-Length: ").append(body.length());
    return request.append("\r\n\r\n").append(body).toString().getBytes(UTF_8);
  }

  @Override
  public void close() {
    application.close();
  }
}
