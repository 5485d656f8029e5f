// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.RecordingOptions;

/**
 * What follows the {@code =} after the agent's jar.
 *
 * @param host the host to listen on, as typed
 * @param allowedHosts further names that a request's Host header may give, in lower case
 * @param start whether to record from the start
 */
record AgentOptions(
    String host,
    InetSocketAddress address,
    List<String> allowedHosts,
    Optional<Token> token,
    boolean start,
    RecordingOptions recording) {

  /** The options that go to the VM, from here or from a request. None of them names a file. */
  static final List<String> RECORDING_KEYS = List.of("rate", "depth");

  private static final List<String> KEYS =
      List.of("port", "host", "tokenfile", "allowhost", "start", "rate", "depth");

  /** Its message names the option. */
  static final class WrongOption extends RuntimeException {
    WrongOption(String message) {
      super(message);
    }
  }

  static AgentOptions parse(String text) {
    Map<String, String> values = split(text);
    String host = values.getOrDefault("host", "127.0.0.1");
    InetSocketAddress address =
        new InetSocketAddress(resolve(host), port(values.getOrDefault("port", "6060")));
    Optional<Token> token = Optional.ofNullable(values.get("tokenfile")).map(AgentOptions::token);
    if (token.isEmpty() && !address.getAddress().isLoopbackAddress()) {
      throw new WrongOption(
          "host=" + host + " is open to other machines, so tokenfile= is required.");
    }
    List<String> allowedHosts =
        Stream.of(values.getOrDefault("allowhost", "").toLowerCase(Locale.ROOT).split("\\+", -1))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    RecordingOptions recording = RecordingOptions.defaults();
    for (String key : RECORDING_KEYS) {
      String value = values.get(key);
      recording = value == null ? recording : recording.with(key, value);
    }
    boolean start = start(values.getOrDefault("start", "true"));
    return new AgentOptions(host, address, allowedHosts, token, start, recording);
  }

  /** Returns the host and a port as a URL has them. */
  String authority(int port) {
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }

  private static Map<String, String> split(String text) {
    Map<String, String> values = new HashMap<>();
    for (String option : text.split(",", -1)) {
      if (option.isBlank()) {
        continue;
      }
      String[] pair = option.split("=", 2);
      String key = pair[0].strip().toLowerCase(Locale.ROOT);
      // The value is left out of this message: it may be a token, given under a guessed name.
      if (!KEYS.contains(key)) {
        throw new WrongOption(
            "Unknown option \"%s\". The options are %s.".formatted(key, String.join(", ", KEYS)));
      }
      String value = pair.length == 2 ? pair[1].strip() : key.equals("start") ? "true" : "";
      if (value.isEmpty()) {
        throw new WrongOption("The option " + key + " needs a value.");
      }
      if (values.put(key, value) != null) {
        throw new WrongOption("The option " + key + " is given twice.");
      }
    }
    return values;
  }

  private static int port(String value) {
    if (!value.matches("\\d{1,5}") || Integer.parseInt(value) > 65535) {
      throw new WrongOption("port=" + value + " is not a number from 0 to 65535.");
    }
    return Integer.parseInt(value);
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new WrongOption("host=" + host + " is neither an address nor a known name.");
    }
  }

  private static boolean start(String value) {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new WrongOption("start=" + value + " is neither true nor false.");
    }
    return Boolean.parseBoolean(value);
  }

  private static Token token(String file) {
    try {
      return Token.read(Path.of(file));
    } catch (IOException | InvalidPathException e) {
      throw new WrongOption("The tokenfile cannot be used: " + e.getMessage() + ".");
    }
  }
}
