dev.skipstone.cli.demo.Demo
