package dev.skipstone.io.storage;

import dev.skipstone.io.settings.Settings;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageContractTest extends StorageContract {
  @TempDir Path folder;

  @Override
  protected Settings settings() {
    return Settings.defaults();
  }

  @Override
  protected String newRoot() {
    return folder.toString();
  }
}
