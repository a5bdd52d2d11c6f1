"""What is public changes only on purpose."""

from tools import public


def test_the_list_of_what_is_public_is_the_product_s():
    assert public.listing() == public.OUTPUT.read_text("utf-8"), (
        "What is public has changed. If that is meant, run `python -m tools.public` and commit the list. "
        "A line that has been released must keep working."
    )
