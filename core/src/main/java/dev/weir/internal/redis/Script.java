package dev.weir.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.internal.algorithm.Algorithm;
import dev.weir.internal.text.Resources;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The one script that Weir runs, and the name that Redis knows it by. */
record Script(String source, String sha) {
  /** Joins the Lua files beside this class, as loader.lua describes. */
  static Script load() {
    List<String> modules =
        new ArrayList<>(
            List.of(
                "clock", "exact", "tallies", "decide", "merged", "operate", "counter", "sequence"));
    for (Algorithm algorithm : Algorithm.values()) {
      modules.add(algorithm.toString());
    }
    StringBuilder source = new StringBuilder(read("loader"));
    for (String module : modules) {
      source.append("sources['").append(module).append("'] = function()\n");
      source.append(read(module)).append("end\n");
    }
    return of(source.append(read("main")).toString());
  }

  static Script of(String source) {
    try {
      byte[] sha = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
      return new Script(source, HexFormat.of().formatHex(sha));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-1", e);
    }
  }

  private static String read(String module) {
    return Resources.text(Script.class, module + ".lua");
  }
}
