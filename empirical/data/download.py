"""Fetching a data set's IDX files once, checked against their published MD5 sums."""

from pathlib import Path
from typing import NamedTuple

import pooch

from empirical.data.idx import FILES, refuse_web_page
from symbolic.errors import InputError

CACHE_VARIABLE = "FEDGAP_DATA"


class Mirror(NamedTuple):
    """Where the zipped files are served, and their MD5 sums in the order of FILES."""

    url: str
    md5: tuple[str, ...]


MIRRORS = {
    "mnist": Mirror(
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        (
            "f68b3c2dcbeaaa9fbdd348bbdeb94873",
            "d53e105ee54ea40749a09fcbcd1e9432",
            "9fb629c4189551a2d022fa330f9573f3",
            "ec29112dd5afa0611ce80d1b7f02629c",
        ),
    ),
    "fashion-mnist": Mirror(
        "https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",
        (
            "8d4fb7e6c68d591d4c3dfef9ec88bf0d",
            "25c81989df183df01b3e8a0aad5dffbe",
            "bef4ecab320f06d8554ea6380940ec79",
            "bb300cfdad3c16e7a12a480ee83cd310",
        ),
    ),
}


def download(dataset: str) -> Path:
    """The folder that holds ``dataset``. A file enters it only with the right checksum."""
    mirror = MIRRORS[dataset]
    cache = pooch.create(
        path=pooch.os_cache("fedgap"),
        env=CACHE_VARIABLE,
        base_url=mirror.url,
        registry={
            f"{dataset}/{name}.gz": f"md5:{md5}"
            for name, md5 in zip(FILES, mirror.md5, strict=True)
        },
        urls={f"{dataset}/{name}.gz": f"{mirror.url}{name}.gz" for name in FILES},
    )
    for name in cache.registry:
        try:
            cache.fetch(name, downloader=_fetch)
        except InputError:
            raise
        except ValueError:
            raise InputError(
                f"{cache.get_url(name)} does not have its published checksum, and was not kept"
            ) from None
        except OSError as error:
            raise InputError(
                f"cannot download {cache.get_url(name)} ({error}); "
                "give folder= with the four IDX files instead"
            ) from None
    return Path(cache.abspath, dataset)


def _fetch(url: str, output_file: str, cache: pooch.Pooch) -> None:
    pooch.HTTPDownloader(chunk_size=2**16)(url, output_file, cache)
    refuse_web_page(Path(output_file).read_bytes(), url)
