import io.unitycatalog.server.UnityCatalogServer;

/** Starts Unity Catalog on a loopback port. Its own main class listens on every interface. */
class Server {
  public static void main(String[] arguments) throws InterruptedException {
    UnityCatalogServer.builder().port(Integer.parseInt(arguments[0])).build().start();
    Thread.currentThread().join();
  }
}
