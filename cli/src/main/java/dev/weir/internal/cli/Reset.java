package dev.weir.internal.cli;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.internal.runtime.admin.Authorship;
import dev.weir.internal.runtime.admin.Inspector;
import dev.weir.internal.runtime.admin.KeyStatus;
import dev.weir.internal.support.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "reset", description = "Gives a key its whole budget back, and lifts its ban.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class Reset extends KeyCommand {
  @Mixin private AuthorOptions author;

  @Override
  Outcome act(WeirRuntime weir, String name, List<String> key) {
    KeyStatus before = reset(weir, name, key);
    KeyLookup after = KeyLookup.of(weir, name, key);
    String whom =
        key.isEmpty() || KeyLookup.isHandle(key)
            ? before.client()
            : key.stream().map(Quoting::quote).collect(Collectors.joining(" + "));
    String note =
        before.stored()
            ? "Reset %s under limit %s.".formatted(whom, Quoting.quote(name))
            : "Nothing was reset. " + after.doubt().orElse("");
    return new Outcome(after, before.stored(), Optional.of(note));
  }

  private KeyStatus reset(WeirRuntime weir, String name, List<String> key) {
    Authorship by = author.authorship();
    try {
      KeyStatus before = new Inspector(weir).reset(name, key, by.who(), by.reason());
      KeyStatusText.sure(before.standings());
      return before;
    } catch (StoreUnavailableException e) {
      throw new StoreUnavailableException(
          e.getMessage() + "\nThe reset is not confirmed, so take it as not done.", false);
    }
  }
}
