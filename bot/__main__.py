import atexit
import gc


def main() -> None:
    """Collecting garbage while it imports, and again at its exit, is a quarter of a start."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    from bot.cli import app

    app(prog_name="bubkiss")


if __name__ == "__main__":
    main()
