package dev.weir.internal.cli;

import dev.weir.internal.runtime.WeirRuntime;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Shows what a key has left of a limit, and charges nothing.")
final class Status extends KeyCommand {
  @Override
  Outcome act(WeirRuntime weir, String name, List<String> key) {
    KeyLookup lookup = KeyLookup.of(weir, name, key);
    return new Outcome(lookup, lookup.rule().map(known -> lookup.stored()), lookup.doubt());
  }
}
