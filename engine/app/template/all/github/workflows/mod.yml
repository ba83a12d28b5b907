# Checks and tests the mod at every push. A tag such as v1.0.0 also publishes it, in an index on the branch gh-pages.
#
# Once, in the repository's settings: set the Actions variable PITLANE_GIT to the URL of Pitlane's repository, and have Pages
# serve the branch gh-pages. Players then add the address of those pages as a source.
name: Mod

on: [push, pull_request]

concurrency: mod-${{ github.ref_type == 'tag' && 'index' || github.ref }}

jobs:
  mod:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      PITLANE_GIT: ${{ vars.PITLANE_GIT }}
    steps:
      - uses: actions/checkout@v4
      - id: pitlane
        name: Find Pitlane's latest commit
        run: |
          : "${PITLANE_GIT:?set this Actions variable to the URL of the Pitlane repository}"
          echo "commit=$(git ls-remote "$PITLANE_GIT" HEAD | cut -f1)" >> "$GITHUB_OUTPUT"
      - uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/pitlane
          key: pitlane-${{ steps.pitlane.outputs.commit }}
      - name: Install Pitlane
        run: command -v pitlane || cargo install --locked --no-default-features --git "$PITLANE_GIT" pitlane
      - name: Check and test
        run: |
          pitlane check .
          pitlane test .
      - name: Publish
        if: github.ref_type == 'tag'
        run: |
          if git ls-remote --exit-code origin refs/heads/gh-pages; then
            git fetch origin gh-pages
            git worktree add --detach .index FETCH_HEAD
          else
            git worktree add --detach .index
            git -C .index switch --orphan new-index
          fi
          pitlane publish . --index .index
          cd .index
          git add --all
          git diff --cached --quiet || git -c user.name=pitlane -c user.email= commit -m "Publish $GITHUB_REF_NAME"
          git push origin HEAD:refs/heads/gh-pages
