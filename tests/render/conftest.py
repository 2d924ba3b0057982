import pytest


@pytest.fixture(autouse=True)
def _has_application(qapp):
    """Qt has fonts only once there is an application, even for painting into an image."""
